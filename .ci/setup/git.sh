need_debian git git
