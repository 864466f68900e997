# `goreleaser release --snapshot --clean` builds all of this into dist/, and publishes nothing.
version: 2
project_name: gild

before:
  hooks:
    - go run ./cmd/gild docs build

builds:
  - &build
    id: linux-amd64
    main: ./cmd/gild
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64]
  - <<: *build
    id: others
    targets: [linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
    skip: '{{ isEnvSet "GILD_ONE_TARGET" }}'

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - LICENSE
      - README.md
      - docs/*.md
      - docs/images/*
      - {src: build/*, dst: share, strip_parent: true}

nfpms:
  - formats: [deb]
    description: Version control for entity-linking corpora
    maintainer: The gild project
    license: Apache-2.0
    section: science
    contents:
      - {src: build/gild.1.gz, dst: /usr/share/man/man1/gild.1.gz}
      - {src: build/gild.bash, dst: /usr/share/bash-completion/completions/gild}
      - {src: build/gild.zsh, dst: /usr/share/zsh/vendor-completions/_gild}
      - {src: build/gild.fish, dst: /usr/share/fish/vendor_completions.d/gild.fish}
      - {src: LICENSE, dst: /usr/share/doc/gild/copyright}

snapshot:
  version_template: "0.0.0-{{ .ShortCommit }}"

changelog:
  disable: true
