package merge

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// File merges the file at a path in a version, in the way that its role asks
// for. Each content, and the result, is nil where there is no such file.
func File(path string, ancestor, our, their []byte, opts Options) ([]byte, []Conflict, error) {
	m, contents := &merger{Options: opts}, trio[[]byte]{ancestor, our, their}
	role, name := tree.Classify(path)
	side, ok := changed(each(contents, func(data []byte) string { return strconv.FormatBool(data == nil) + string(data) }))
	switch {
	case path == metadata.Name:
		files, err := parseEach(contents, func(data []byte) (*metadata.File, error) { return metadata.Parse(path, data) })
		if err != nil {
			return nil, nil, err
		}
		merged := m.mergeMetadata(files)
		if ok && our != nil && their != nil && metadata.Equal(merged.Fields(), files[side].Fields()) {
			return contents[side], m.conflicts, nil // with that side's comments
		}
		return merged.Bytes(), m.conflicts, nil
	case ok:
		return contents[side], nil, nil
	case role == tree.DocumentFile:
		return documentFile(name, path, contents, opts)
	case role == tree.OtherFile:
		graphs, err := parseEach(contents, func(data []byte) ([]rdf.Node, error) { return nif.DecodeOther(path, data, nil) })
		if merged := m.mergeGraphs(graphs, rdf.Term{}); err == nil && len(merged) > 0 {
			return nif.EncodeOther(merged), m.conflicts, nil
		}
		return nil, m.conflicts, err
	case role == tree.OrderFile:
		ids := each(contents, tree.DecodeOrder)
		return tree.EncodeOrder(Order(ids[base], ids[ours], ids[theirs])), nil, nil
	case our != nil && their != nil && !slices.ContainsFunc(contents[:], isBinary):
		merged := m.mergeLines(each(contents, func(data []byte) string { return string(data) }))
		return append([]byte{}, merged...), m.conflicts, nil
	}
	side = m.settle(Conflict{Key: "file", Kind: FileConflict}, each(contents, describeFile)).place()
	return contents[side], m.conflicts, nil
}

func parseEach[T any](contents trio[[]byte], parse func([]byte) (T, error)) (parsed trio[T], err error) {
	for side, data := range contents {
		if data == nil {
			continue
		}
		if parsed[side], err = parse(data); err != nil {
			return parsed, err
		}
	}
	return parsed, nil
}

func documentFile(name corpus.Name, path string, contents trio[[]byte], opts Options) ([]byte, []Conflict, error) {
	documents, err := parseEach(contents, func(data []byte) (*corpus.Document, error) { return nif.Decode(name, path, data, nil) })
	if err != nil {
		return nil, nil, err
	}
	merged, conflicts := Documents(documents[base], documents[ours], documents[theirs], opts)
	if merged == nil {
		return nil, conflicts, nil
	}
	return nif.Encode(merged), conflicts, nil
}

func isBinary(data []byte) bool { return bytes.IndexByte(data, 0) >= 0 || !utf8.Valid(data) }

func describeFile(data []byte) *State {
	if data == nil {
		return nil
	}
	return valueState(fmt.Sprintf("a file of %d bytes", len(data)))
}

func lineConflict(at corpus.Span, line int) Conflict {
	return Conflict{Key: "lines " + at.String(), Kind: LineConflict, About: "line " + strconv.Itoa(line)}
}

// lineEdits returns the edits that make one text the other, in whole lines.
func lineEdits(before, after string) []corpus.TextEdit {
	matcher := diffmatchpatch.New()
	matcher.DiffTimeout = 0 // a deadline would make the result depend on the machine
	a, b, lines := matcher.DiffLinesToRunes(before, after)
	var edits []corpus.TextEdit
	at, open := 0, false
	for _, part := range matcher.DiffCharsToLines(matcher.DiffMainRunes(a, b, false), lines) {
		if part.Type != diffmatchpatch.DiffEqual && !open {
			edits = append(edits, corpus.TextEdit{Span: corpus.Span{Begin: at, End: at}})
		}
		if part.Type == diffmatchpatch.DiffInsert {
			edits[len(edits)-1].With += part.Text
		} else {
			at += utf8.RuneCountInString(part.Text)
		}
		if open = part.Type != diffmatchpatch.DiffEqual; open {
			edits[len(edits)-1].End = at
		}
	}
	return edits
}

// Order merges the orders of a split's ids, and has all of either side's. It
// follows the side that reordered, and puts each other id after the one that it followed.
func Order(ancestor, our, their []string) []string {
	lists := trio[[]string]{ancestor, our, their}
	count := map[string]int{}
	for _, id := range slices.Concat(ancestor, our, their) {
		count[id]++
	}
	shared := each(lists, func(ids []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return count[id] < len(lists) }), "\n")
	})
	leader := least(shared)
	if shared[ours] == shared[theirs] && slices.CompareFunc(their, our, corpus.CompareIDs) > 0 {
		leader = theirs
	}
	led := map[string]bool{}
	for _, id := range lists[leader] {
		led[id] = true
	}
	followers, last := map[string][]string{}, ""
	for _, id := range lists[other(leader)] {
		if led[id] {
			last = id
		} else {
			followers[last] = append(followers[last], id)
		}
	}
	merged := followers[""]
	for _, id := range lists[leader] {
		merged = append(append(merged, id), followers[id]...)
	}
	return merged
}
