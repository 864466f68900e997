package export_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layout is one way to put tokens, tags and links into columns.
type layout struct {
	*rand.Rand
	separator, blank, spelling string
	columns                    []string
	// linkOnFirst leaves a mention's other tokens blank, and trimmed drops the empty cells at a line's end.
	linkOnFirst, trimmed bool
}

func (l layout) pick(choices ...string) string { return choices[l.IntN(len(choices))] }

func randomLayout(seed uint64) layout {
	l := layout{Rand: rand.New(rand.NewPCG(seed, 0)), columns: []string{"token", "tag"}}
	l.separator, l.blank = l.pick("\t", ",", ";"), l.pick("_", "-", "O", "*", "")
	l.spelling = l.pick("http://www.wikidata.org/entity/Q%d", "D00%04d")
	l.linkOnFirst, l.trimmed = l.IntN(2) == 0, l.IntN(3) == 0
	l.columns = slices.Insert(l.columns, 1+l.IntN(2), "link")
	for _, further := range []struct {
		name string
		at   int
	}{{"note", 3}, {"pos", 1}, {"number", 0}} {
		if l.IntN(3) == 0 {
			l.columns = slices.Insert(l.columns, further.at, further.name)
		}
	}
	return l
}

func (l layout) line(number int, token, tag, link string) string {
	values := map[string]string{
		"number": strconv.Itoa(number), "token": token, "tag": tag, "link": link,
		"pos": l.pick("NN", "VB", "."), "note": l.pick("x", "_", "", ""),
	}
	var cells []string
	for _, column := range l.columns {
		cells = append(cells, values[column])
	}
	if l.trimmed {
		return strings.TrimRight(strings.Join(cells, l.separator), l.separator) + "\n"
	}
	return strings.Join(cells, l.separator) + "\n"
}

// sentence has one mention, of one to three tokens.
func (l layout) sentence() (lines, mention string) {
	name := []string{"Ana", "New", "York"}[:1+l.IntN(3)]
	link := fmt.Sprintf(l.spelling, 1+l.IntN(999))
	mention = strings.Join(name, " ") + " → " + show(link) + " PER"
	tag := "B-PER"
	for i, token := range name {
		lines += l.line(i+1, token, tag, link)
		tag = "I-PER"
		if l.linkOnFirst {
			link = l.blank
		}
	}
	for i := range 3 + l.IntN(4) {
		lines += l.line(len(name)+i+1, l.pick("the", "said", "#tag", "http://t.co/x", "-", "_", "O", "B", "5"), "O", l.blank)
	}
	return lines + "\n", mention
}

func TestAnyLayoutOfColumnsIsReadAndComesBack(t *testing.T) {
	for seed := range uint64(300) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			l, content, want := randomLayout(seed), "", []string{}
			for range 5 {
				lines, mention := l.sentence()
				content, want = content+lines, append(want, mention)
			}
			got := read(t, map[string]string{"x": content})
			same(t, got.mentions(), want)
			same(t, []string{got.write(t, got.format, "x")["x"]}, []string{content})
		})
	}
}
