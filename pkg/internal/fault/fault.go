// Package fault lets tests stop or fail each write of an operation in turn.
package fault

// BeforeWrite runs before each step that changes a file of a repository, and
// its error stands for the step's. Only tests replace it.
var BeforeWrite = func(_ string) error { return nil }
