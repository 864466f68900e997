package predict

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/score"
)

var (
	predictedHeading = regexp.MustCompile(`(?i)^(y_)?(pred|guess|system)`)
	chunkTag         = regexp.MustCompile(`^.-(NP|VP|NC)$`)
)

// tagColumns are the columns of entity tags in a file of tokens, by number from 1.
type tagColumns struct {
	numbers []string
	// predicted is the one whose heading says that it is the system's, or "".
	predicted string
}

func isTag(cell string) bool {
	_, ok := tokens.ParseTag(cell)
	return ok
}

func tagColumnsOf(head string) (found tagColumns) {
	if strings.Contains(strings.ToUpper(head), "NE-COARSE-LIT") || strings.Contains(head, "# hipe2022:") {
		return found
	}
	sample := lines.Sample(head)
	separator, _ := lines.Sniff(sample, func(cells []string) bool {
		return len(cells) > 2 && slices.ContainsFunc(cells, isTag)
	})
	var heading []string
	tags, chunks, rows, width := map[int]int{}, map[int]bool{}, 0, 0
	for _, line := range sample {
		cells := separator.Cut(line)
		if !slices.ContainsFunc(cells, isTag) {
			if rows == 0 {
				heading = cells
			}
			continue
		}
		rows, width = rows+1, max(width, len(cells))
		for i, cell := range cells {
			chunks[i] = chunks[i] || chunkTag.MatchString(cell)
			if isTag(cell) {
				tags[i]++
			}
		}
	}
	for i := 1; i < width; i++ {
		if 3*tags[i] < 2*rows || chunks[i] {
			continue
		}
		found.numbers = append(found.numbers, strconv.Itoa(i+1))
		if len(heading) == width && predictedHeading.MatchString(heading[i]) {
			found.predicted = strconv.Itoa(i + 1)
		}
	}
	return found
}

// SideBySide reads a file that has gold and predicted tags, as conlleval takes it. For any other, there is no gold.
func SideBySide(ctx context.Context, arg string, opts Options) (system score.System, gold *score.Gold, err error) {
	name, spec := Named(arg)
	file, head := plainFile(spec)
	if r := recordsOf(file, head, opts); r != nil {
		if !r.list[0].has("tokens") || !r.list[0].has(predictedTagsKeys...) || !r.list[0].has(tagsKeys...) {
			return system, nil, nil
		}
		c, err := r.tagged(tagsKeys, opts)
		return score.System{Name: name, On: r.predicted("", opts)}, &score.Gold{Name: spec, Corpus: c}, err
	}
	columns := tagColumnsOf(head)
	if len(columns.numbers) != 2 {
		return system, nil, nil
	}
	if opts.Columns != "" {
		return system, nil, problem.At(problem.Place{File: spec}, "--columns cannot say which tags are the gold's").
			Hint("leave it out; --tag-column names the system's column")
	}
	if opts.TagColumn == columns.numbers[0] || opts.TagColumn == "" && columns.predicted == columns.numbers[0] {
		slices.Reverse(columns.numbers)
	}
	system, gold = score.System{Name: name}, &score.Gold{Name: spec}
	opts.TagColumn = columns.numbers[0]
	gold.Corpus, err = readCorpus(ctx, spec, "", opts)
	if err != nil {
		return system, nil, err
	}
	opts.TagColumn = columns.numbers[1]
	system.Corpus, err = readCorpus(ctx, spec, "", opts)
	return system, gold, err
}
