need_debian serdi serdi
need_debian b3sum b3sum
