need_conda golangci-lint golangci-lint=2.12.2
