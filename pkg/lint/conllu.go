package lint

import (
	"context"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/conllu"
	"github.com/gild-corpus/gild/pkg/problem"
)

// ReadParses reads tags and dependency parses from CoNLL-U files, and holds them in memory.
func ReadParses(ctx context.Context, files []format.File, warnings *problem.Warnings) (*Parses, error) {
	ps := &Parses{}
	for _, file := range files {
		before := len(ps.sentences)
		c, err := conllu.Format.Read(ctx, []format.File{file}, format.ReadOptions{Warnings: warnings})
		if err == nil {
			err = c.Each(ctx, func(d *corpus.Document) error {
				ps.add(d)
				return nil
			})
		}
		if err != nil {
			return nil, err
		}
		if len(ps.sentences) == before {
			return nil, problem.At(problem.Place{File: file.Name}, "it has no tagged or parsed sentence").
				Hint("give CoNLL-U with the columns UPOS, HEAD and DEPREL filled in")
		}
	}
	ps.sort()
	return ps, nil
}

// wordsOf converts a sentence. Its heads count from first.
func wordsOf(s conllu.Sentence, first int) []word {
	headed := slices.ContainsFunc(s, func(w conllu.Word) bool { return w.Head >= 0 || w.Relation != "" })
	words := make([]word, len(s))
	for i, w := range s {
		words[i] = word{Span: w.Span, class: w.UPOS, penn: w.XPOS, finite: strings.Contains(w.Features, "VerbForm=Fin"),
			head: noHead}
		if w.UPOS == "" && w.XPOS != "" {
			words[i].class = classOf(w.XPOS)
		}
		if w.Head >= 0 {
			words[i].head = first + w.Head
		} else if headed {
			words[i].head = rootHead
		}
	}
	return words
}

func (ps *Parses) add(d *corpus.Document) {
	sentences, parsed := conllu.Parse(d)
	for i := 0; parsed && i < len(sentences); i++ {
		var key strings.Builder
		words, last, at := wordsOf(sentences[i], 0), corpus.Span{}, corpus.Span{}
		for j := range words {
			if words[j].Span != last { // the words of one token, as in "du", share its span
				last, at.Begin = words[j].Span, key.Len()
				key.WriteString(squeeze(d.Words(last)))
				at.End = key.Len()
			}
			words[j].Span = at
		}
		if key.Len() > 0 {
			ps.sentences = append(ps.sentences, sentence{key.String(), words})
		}
	}
}

// ownParse returns the parse that a document brought along from CoNLL-U, if any.
func ownParse(d *corpus.Document) []word {
	words := []word{}
	sentences, parsed := conllu.Parse(d)
	for i := 0; parsed && i < len(sentences); i++ {
		words = append(words, wordsOf(sentences[i], len(words))...)
	}
	return words
}
