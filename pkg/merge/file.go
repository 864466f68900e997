package merge

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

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
	case path == tree.OriginsFile:
		return mergeOrigins(contents), nil, nil
	case role == tree.DocumentFile:
		return documentFile(name, path, contents, opts)
	case role == tree.OtherFile:
		graphs, err := parseEach(contents, func(data []byte) ([]rdf.Node, error) {
			return nif.DecodeOther(path, data, nil)
		})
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
	documents, err := parseEach(contents, func(data []byte) (*corpus.Document, error) {
		return nif.Decode(name, path, data, nil)
	})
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

// mergeOrigins merges split by split. How a file was saved is nothing to ask a user about, so ours wins a tie.
func mergeOrigins(contents trio[[]byte]) []byte {
	sides := each(contents, func(data []byte) tree.Origins {
		origins, _ := tree.ParseOrigins(data) // a damaged file says nothing
		return origins
	})
	merged := tree.Origins{}
	for _, origins := range sides[ours:] {
		for split := range origins {
			side, _ := changed(each(sides, func(o tree.Origins) string { return fmt.Sprint(o[split]) }))
			if origin, has := sides[side][split]; has {
				merged[split] = origin
			}
		}
	}
	return merged.Bytes()
}
