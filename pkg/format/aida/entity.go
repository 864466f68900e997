package aida

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
)

const noEntity = "--NME--"

// refsOf reads an entity's cells: its YAGO name, and perhaps its URL, page id and Freebase id.
func refsOf(cells []string) []string {
	switch name, url := delimited.At(cells, 0), delimited.At(cells, 1); {
	case name == "":
		return nil
	case strings.EqualFold(name, noEntity) || name == "--OOKBE--":
		return []string{corpus.NILRef("")}
	case url != "":
		return []string{url}
	case strings.Contains(name, "://"):
		return []string{name}
	default:
		return []string{lines.PageOf(unescape(name))}
	}
}

// link gives an annotation its entity, and keeps the cells that cannot be made of that.
func link(a *corpus.Annotation, cells []string, settings string) {
	a.Refs = refsOf(cells)
	if !slices.Equal(cells, entityCells(lines.Item{Refs: a.Refs}, settings)) {
		a.SetNote(note, strings.Join(cells, "\t"))
	}
}

func entityCells(item lines.Item, settings string) []string {
	if stored := item.Annotation.Note(note); stored != "" && lines.SameSet(refsOf(strings.Split(stored, "\t")), item.Refs) {
		return strings.Split(stored, "\t")
	}
	ref := item.Ref()
	switch title, isPage := lines.TitleOf(ref); {
	case ref == "":
		return nil
	case corpus.IsNILRef(ref):
		return []string{noEntity}
	case isPage && settings == withoutURLs:
		return []string{escape(title)}
	case isPage && !strings.Contains(ref, "wikipedia.org/"):
		return []string{escape(title), strings.Replace(lines.PageOf(title), "https", "http", 1)}
	case isPage:
		return []string{escape(title), ref}
	}
	return []string{escape(cmp.Or(corpus.IDOf(ref), ref)), ref}
}

// escape spells a name as YAGO does: \uXXXX for all but letters of ASCII, digits, - and _.
func escape(name string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(name)) {
		if letter := unit | 0x20; 'a' <= letter && letter <= 'z' || '0' <= unit && unit <= '9' || unit == '_' ||
			unit == '-' {
			out = append(out, byte(unit))
		} else {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return string(out)
}

func unescape(name string) string {
	pieces := strings.Split(name, `\u`)
	units := utf16.Encode([]rune(pieces[0]))
	for _, piece := range pieces[1:] {
		if unit, err := strconv.ParseUint(piece[:min(4, len(piece))], 16, 16); err == nil && len(piece) >= 4 {
			units, piece = append(units, uint16(unit)), piece[4:]
		} else {
			piece = `\u` + piece
		}
		units = append(units, utf16.Encode([]rune(piece))...)
	}
	return string(utf16.Decode(units))
}
