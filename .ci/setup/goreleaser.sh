need_conda goreleaser goreleaser=2.11.2
