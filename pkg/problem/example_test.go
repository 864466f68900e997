package problem_test

import (
	"fmt"

	"github.com/gild-corpus/gild/pkg/problem"
)

func ExampleHintOf() {
	refusal := problem.At(problem.Place{File: "fixes.csv", Line: 14}, "the row has no offsets").Hint("give start and end")
	err := fmt.Errorf("applying fixes: %w", refusal)
	fmt.Println(err)
	fmt.Println(problem.HintOf(err))
	// Output:
	// applying fixes: fixes.csv:14: the row has no offsets
	// give start and end
}
