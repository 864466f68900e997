package inplace

import "testing"

func TestAChangeKeepsTheFilesOwnSpelling(t *testing.T) {
	const before, after = "é\nb\nc\nd\n", "é\nB\nc\nd\ne\n"
	for own, want := range map[string]string{
		"é \nb \nc \nd \n":    "é \nB\nc \nd \ne\n",
		"title\né\nb\nc\nd\n": "title\né\nB\nc\nd\ne\n",
		"é\nb\nc d\n":         "é\nB\nc d\ne\n",
		"é b\nc\nd\n":         "é\nB\nc\nd\ne\n",
	} {
		if got := carryLines(before, after, own); got != want {
			t.Errorf("%q becomes %q, and not %q", own, got, want)
		}
	}
}
