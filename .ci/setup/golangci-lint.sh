golangci-lint version 2>/dev/null | grep -q ' 2\.15\.0 ' ||
  GOBIN=$TOOLS/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
