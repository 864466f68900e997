need_debian virtuoso-t virtuoso-opensource-7-bin
