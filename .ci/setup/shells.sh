need_debian zsh zsh
need_debian fish fish
