package lint_test

import (
	"context"
	"os"
	"testing"

	"github.com/gild-corpus/gild/pkg/lint"
	"github.com/gild-corpus/gild/pkg/source"
)

// BenchmarkRun lints the corpus that GILD_BENCH_CORPUS names, such as one from `go run ./cmd/bench -generate FILE`.
func BenchmarkRun(b *testing.B) {
	s, err := source.OpenPath(context.Background(), os.Getenv("GILD_BENCH_CORPUS"), source.Options{})
	if err != nil {
		b.Skipf("GILD_BENCH_CORPUS: %v", err)
	}
	c, err := s.Corpus()
	if err != nil {
		b.Fatal(err)
	}
	config, _ := lint.Config{}.Switch(lint.Off, string(lint.Grammar))
	for b.Loop() {
		run(b, c, lint.Options{Config: config})
	}
}
