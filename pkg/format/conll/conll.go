// Package conll reads and writes CoNLL columns: one token on a line, with a
// tag in IO, IOB1, IOB2, IOBES or BILOU, and any further columns.
package conll

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/delimited"
	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/tokens"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Format is CoNLL columns.
var Format = format.Format{
	Name: "conll", Summary: "CoNLL columns: a token and its tag on each line",
	Extensions: []string{".conll", ".iob", ".bio", ".tsv", ".txt"}, Detect: detect, Read: read, Write: write, Codec: codec,
	Extra: func(d *corpus.Document) string {
		if tokens.HasCells(d, note) {
			return "further CoNLL columns"
		}
		return ""
	},
}

const note, spellingNote = "conll", "conllSpelling"

// shape is what holds for all of a file's lines. Columns count from 0.
type shape struct {
	scheme           tokens.Scheme
	word, tag, width int
	// joint stands between a tag's prefix and its type; it is "." if tags have no types.
	joint string
	// roles has a letter for each column, or is "" if none has a role. blank is the cell that says "no link".
	roles, blank string
}

const shapeFormat = "%s %d %d %d %s"

func (s shape) String() string {
	return fmt.Sprintf(shapeFormat, s.scheme, s.word, s.tag, s.width, s.joint) + s.rolesEnding()
}

// rolesEnding is what the settings of a file with roles end in.
func (s shape) rolesEnding() string {
	if s.roles == "" {
		return ""
	}
	return rolesMark + s.roles + " " + s.blank
}

func (s shape) parseTag(cell string) (tokens.Tag, bool) {
	if s.scheme == tokens.Plain && cell != "O" && cell != "o" {
		return tokens.Tag{Prefix: 'I', Type: cell}, cell != ""
	}
	return tokens.ParseTag(cell)
}

// lineKind is what a line is.
type lineKind int

const (
	blank lineKind = iota
	token
	comment
	documentMark
	broken
)

// dialect is a file's shape and separator.
type dialect struct {
	shape
	separator delimited.Separator
	// trailing is what ends the line of each token.
	trailing string
	// model is the link whose spelling a new one follows.
	model string
	// given says that the user, or a corpus that the file is like, gave the columns their roles.
	given bool
}

// isMarkup reports whether a line is one such as <TITLE>, which marks a part of an article.
func isMarkup(cells []string) bool {
	return len(cells) == 1 && len(cells[0]) > 2 && cells[0][0] == '<' && strings.HasSuffix(cells[0], ">")
}

// hasSpacedToken reports whether a token with a space in it has pushed the tag to a later cell.
func (x dialect) hasSpacedToken(cells []string) bool {
	extra := len(cells) - x.width
	return extra > 0 && x.separator.Mark == " " && x.word < x.tag && isTag(delimited.At(cells, x.tag+extra))
}

// isWholeRow tells a token such as #Rome from a comment. Where tabs part the cells, a mention's may have more.
func (x dialect) isWholeRow(cells []string) bool {
	return len(cells) == x.width || len(cells) > x.width && x.separator == delimited.Tab && x.scheme != tokens.Plain
}

func isMark(line string) bool { return lines.HasPrefixFold(strings.TrimLeft(line, `" `), "-DOCSTART-") }

// classify cuts a line. One that starts with # is a token if it has a tag in its place.
func (x dialect) classify(line string) (lineKind, []string, tokens.Tag) {
	cells := x.separator.Cut(line)
	if len(cells) != x.width && x.separator == delimited.Tab && !strings.Contains(line, "\t") {
		cells = delimited.Separator{Mark: " "}.Cut(line)
	}
	if len(cells) == x.width-1 && x.separator.Mark == " " && x.word == 0 && line[0] == ' ' { // the token is a space
		cells = slices.Insert(cells, 0, "")
	}
	tag, tagged := x.parseTag(delimited.At(cells, x.tag))
	switch hash := strings.HasPrefix(line, "#"); {
	case len(cells) == 0:
		return blank, nil, tokens.Outside
	case isMark(line):
		return documentMark, cells, tokens.Outside
	case isMarkup(cells) || (!tagged || x.scheme == tokens.Plain) && isHeading(cells):
		return comment, cells, tokens.Outside
	case !hash && x.hasSpacedToken(cells):
		return broken, cells, tokens.Outside
	case tagged && len(cells) > x.word && (!hash || x.isWholeRow(cells)):
		return token, cells, tag
	case hash:
		return comment, cells, tokens.Outside
	}
	return broken, cells, tokens.Outside
}

func read(ctx context.Context, files []format.File, opts format.ReadOptions) (*corpus.Corpus, error) {
	opts.Offsets = text.CodePoints
	return lines.Read(files, opts, func(r *lines.Reader, f format.File) error {
		x, err := findDialect(ctx, f, opts)
		if err != nil {
			return err
		}
		marks, err := x.survey(ctx, f)
		if err != nil {
			return err
		}
		r.Style.Trailing, r.Style.Link = x.trailing, x.model
		r.Use(x.separator)
		opts.Tell("columns " + x.columns())
		opts.Tell("scheme " + strings.ToUpper(string(x.scheme)))
		before := documentMark // what the last line was; a mark that follows its document leaves the next one to start
		isNext := x.counting()
		return r.Scan(ctx, x.parse, func(line lines.Line) error {
			kind, cells, _ := x.classify(line.Text)
			id, named := documentID(line.Text)
			if kind == token && isNext(cells) && marks == unmarked && before == token {
				before = documentMark
			}
			switch {
			case kind == blank:
				line.Text = ""
				if marks == unmarked && before == token {
					before = documentMark
				}
				r.Keep(line)
				return nil
			case r.InTitle(line) && (kind == broken && !marksMention(cells) || isHeading(cells)):
				r.Keep(line)
				return nil
			case marks == markedBefore &&
				(kind == documentMark || kind == comment && named && before != documentMark), !r.Started():
				r.Start(id)
			case marks != markedBefore && before == documentMark:
				r.Start("")
			case before == documentMark && kind == comment && x.link() == x.tag && isBareID(line.Text):
				r.Rename(strings.TrimSpace(line.Text[1:]))
			}
			r.Keep(line)
			before = kind
			return nil
		})
	})
}

// counting returns a function that takes each token's cells, and reports whether its counter has changed.
func (s shape) counting() func(cells []string) bool {
	column, last := strings.IndexByte(s.roles, counter), ""
	return func(cells []string) bool {
		cell := delimited.At(cells, column)
		if isEmpty(cell) || cell == last {
			return false
		}
		last = strings.Clone(cell)
		return true
	}
}

// documentID returns the id in a comment that starts a document.
func documentID(line string) (string, bool) {
	key, value := lines.Comment(line)
	if slices.Contains([]string{"newdoc", "newdoc id", "doc_id", "document_id"}, key) {
		return value, true
	}
	return "", false
}

// isBareID reports whether a comment can be the id that ZELDA puts after -DOCSTART-.
func isBareID(line string) bool {
	return strings.HasPrefix(line, "# ") && !strings.Contains(line, " = ") && !lines.IsBlank(line[1:])
}

// marking is where a file's document marks stand.
type marking int

const (
	unmarked marking = iota
	markedBefore
	markedAfter
)

// survey reads the whole file for its scheme and its document marks.
func (x *dialect) survey(ctx context.Context, f format.File) (marking, error) {
	var tags tokens.Survey
	ended, seen, isNext := false, map[string]bool{}, x.counting()
	marks, first, last, length := unmarked, blank, blank, 0
	_, err := lines.Scan(ctx, f, nil, func(line lines.Line) error {
		kind, cells, tag := x.classify(line.Text)
		if _, named := documentID(line.Text); kind == documentMark || kind == comment && named {
			marks, length = markedBefore, 0
		} else if marks == unmarked && (kind == blank || kind == token && isNext(cells)) {
			length = 0
		} else if length += min(len(cells), 1); length > format.MaxDocumentParts {
			return lines.TooLarge(f, line)
		}
		if !x.given && !seen[tag.Type] {
			seen[strings.Clone(tag.Type)] = true
			if err := x.checkTag(tag, cells, problem.Place{File: f.Name, Line: line.N}); err != nil {
				return err
			}
		}
		if kind == token {
			end := line.Text[len(strings.TrimRight(line.Text, " \t")):]
			if !ended {
				x.trailing, ended = strings.Clone(end), true
			} else if end != x.trailing {
				x.trailing = ""
			}
		}
		if kind == token && x.model == "" {
			x.model = strings.Clone(x.linkIn(cells))
		}
		if kind == token || kind == documentMark {
			last = kind
			if first == blank {
				first = kind
			}
		}
		if tag.Type != "" && x.joint == "." && x.scheme != tokens.Plain {
			x.joint = cells[x.tag][1:2]
		}
		if kind != comment {
			tags.See(tag)
		}
		return nil
	})
	if x.scheme != tokens.Plain {
		x.scheme = tags.Scheme()
	}
	if tags.Mentions() == 0 {
		x.joint = "-"
	}
	if first == token && last == documentMark {
		marks = markedAfter
	}
	return marks, err
}

func (x dialect) parse(c lines.Chunk) (*corpus.Document, error) {
	var b tokens.Builder
	tags, rows := make([]tokens.Tag, 0, len(c.Lines)), make([][]string, 0, len(c.Lines))
	odd := x.roles != "" // whether the writer may spell a line otherwise
	for _, line := range c.Lines {
		switch kind, cells, tag := x.classify(line.Text); kind {
		case broken:
			return nil, x.refuse(c, line, cells)
		case token:
			odd = odd || x.isPadded(line.Text, cells)
			b.Add(b.Space(), strings.Trim(cells[x.word], "\t"), line.N, nil)
			tags, rows = append(tags, tag), append(rows, cells)
		case documentMark:
			odd = odd || x.isPadded(line.Text+x.trailing, cells)
			b.Other(strings.Join(cells, "\t"))
		default:
			b.Other(line.Text)
		}
	}
	d := b.Document(c.Name)
	marks, err := x.take(b.Sheet, rows, b.Runs(tags, x.scheme, c), c)
	if err != nil {
		return nil, err
	}
	left, right := min(x.word, x.tag), max(x.word, x.tag)
	for i, cells := range rows {
		further := slices.Delete(slices.Delete(cells, right, right+1), left, left+1)
		b.Rows[i].Cells = further[:max(right-1, len(delimited.WithoutEmptyEnd(further)))]
	}
	b.Store(d, note, x.String())
	c.Add(d, marks)
	if odd && !x.separator.Quoted {
		lines.KeepSpelling(d, spellingNote, c.Texts(), x.render(d, format.WriteOptions{}, true))
	}
	return d, nil
}

// isPadded reports whether a line has more white space than parts its cells.
func (x dialect) isPadded(line string, cells []string) bool {
	length := len(cells) - 1 + len(x.trailing)
	for _, cell := range cells {
		length += len(cell)
	}
	return length != len(line)
}

func (x dialect) refuse(c lines.Chunk, line lines.Line, cells []string) error {
	if x.hasSpacedToken(cells) {
		return problem.At(c.Place(line.N), "%.80q has %d cells, and the other lines %d", line.Text, len(cells),
			x.width).
			Hint("if its token has a space in it, give each word a line, or put tabs between the columns")
	}
	return problem.At(c.Place(line.N), "%.80q has no tag in column %d", line.Text, x.tag+1).
		Hint("a tag is O, or a prefix and a type as in B-PER; --tag-column names another column of tags")
}
