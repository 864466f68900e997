need_debian soffice libreoffice-calc
