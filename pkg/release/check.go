package release

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/export"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/lint"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

// ErrLint is in the chain of Prepare's error if lint errors are all that stands against a final release.
var ErrLint = errors.New("cannot be released as final")

// check decides whether the text goes out, and gives all the reasons against a release at once.
func (p *Plan) check(ctx context.Context) error {
	guarded := source.GateOf(p.opts.AllowText, p.Version).Withholds()
	p.NoText = p.opts.NoText || guarded
	if guarded && !p.opts.NoText {
		p.Repo.Warnings.Add("text left out", problem.Place{},
			"%s goes out without its text, since text_redistributable is false", p.Name)
	}
	reasons := append(p.metadataReasons(), p.optionReasons()...)
	own, err := p.Version.File(citationFile)
	if err != nil {
		return err
	}
	if err := new(Citation).TakeCFF(own); err != nil {
		reasons = append(reasons, err.Error())
	}
	c, err := p.Version.Corpus()
	if err != nil {
		return err
	}
	if len(c.Entries) == 0 {
		reasons = append(reasons, "it has no documents")
	} else if p.NoText {
		quoting, err := p.textReasons(ctx, c, own)
		if err != nil {
			return err
		}
		reasons = append(reasons, quoting...)
	}
	faults, err := p.lintReasons(ctx, c)
	switch {
	case err != nil:
		return err
	case len(reasons) > 0:
		return problem.New("%s cannot be released:\n  %s", p.Version.Name,
			strings.Join(append(reasons, faults...), "\n  ")).
			Hint("mend each (`gild meta KEY VALUE` sets a key), commit, and release the new version")
	case len(faults) > 0:
		return problem.New("%s %w:\n  %s", p.Version.Name, ErrLint, strings.Join(faults, "\n  ")).
			Hint("`gild lint %s` shows each error; mend them, or release the version without `final`", p.Version.Name)
	}
	return nil
}

func (p *Plan) metadataReasons() []string {
	var reasons []string
	needed := []string{metadata.CorpusName, metadata.Creator}
	if p.opts.Publishing {
		needed = append(needed, metadata.License, metadata.Description)
	}
	for _, key := range needed {
		if p.meta.Text(key) == "" {
			reasons = append(reasons, metadata.Name+" has no "+key)
		}
	}
	for _, fault := range p.meta.Faults() {
		reasons = append(reasons, fault.Error())
	}
	if p.opts.Publishing {
		reasons = append(reasons, cite.AmbiguousCreators(p.meta)...)
	}
	return append(reasons, cite.CreatorFaults(p.meta)...)
}

func (p *Plan) optionReasons() []string {
	var reasons []string
	switch {
	case p.opts.WithHistory && p.opts.NoText:
		reasons = append(reasons, "the history holds the text, so --with-history cannot go with --no-text")
	case p.opts.WithHistory && p.NoText:
		reasons = append(reasons,
			"the history holds the text, and text_redistributable is false; --allow-text overrides that")
	}
	also := p.opts.Also
	isDataset := func(name string) bool {
		f, _ := source.FormatNamed(strings.TrimSpace(name)) // an unknown name is refused below
		return export.IsDatasetFormat(f)
	}
	if p.opts.Dataset && !p.NoText && !slices.ContainsFunc(also, isDataset) {
		also = append(slices.Clip(also), "parquet")
	}
	for _, name := range also {
		f, err := source.FormatNamed(strings.TrimSpace(name))
		switch {
		case err != nil:
			reasons = append(reasons, err.Error()+"; "+problem.HintOf(err))
		case f.Write == nil && f.WriteFolder == nil:
			reasons = append(reasons, "gild reads "+f.Name+", but does not write it")
		case !slices.ContainsFunc(p.formats, func(o format.Format) bool { return o.Name == f.Name }):
			p.formats = append(p.formats, f)
		}
	}
	return reasons
}

// quotedWords is how many words in a row make a quotation.
const quotedWords = 8

// textReasons finds what would defeat a release without the text: paperwork that quotes it, or no text to make keys from.
func (p *Plan) textReasons(ctx context.Context, c *corpus.Corpus, citation []byte) ([]string, error) {
	readme, err := p.Version.File(tree.Readme)
	if err != nil {
		return nil, err
	}
	if !isWrittenByHand(readme) {
		readme = nil
	}
	passages := map[[quotedWords]string]string{}
	eachPassage(string(readme), func(passage [quotedWords]string) { passages[passage] = tree.Readme })
	eachPassage(string(p.meta.Bytes()), func(passage [quotedWords]string) { passages[passage] = metadata.Name })
	eachPassage(string(citation), func(passage [quotedWords]string) { passages[passage] = citationFile })
	var reasons []string
	hasText := false
	err = c.Each(ctx, func(d *corpus.Document) error {
		hasText = hasText || text.WithoutSpace(d.Text.String()) != ""
		eachPassage(d.Text.String(), func(passage [quotedWords]string) {
			if file := passages[passage]; file != "" && !slices.Contains(reasons, file+" quotes document "+d.String()) {
				reasons = append(reasons, file+" quotes document "+d.String())
			}
		})
		return nil
	})
	if !hasText {
		reasons = append(reasons, "it has no text to leave out, or to seal its anchors under")
	}
	return reasons, err
}

func eachPassage(s string, use func([quotedWords]string)) {
	words := strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) })
	for i := 0; i+quotedWords <= len(words); i++ {
		use([quotedWords]string(words[i:]))
	}
}

// lintReasons lists the lint errors of a final version, under its own lint.yaml.
func (p *Plan) lintReasons(ctx context.Context, c *corpus.Corpus) ([]string, error) {
	if !p.meta.IsFinal() {
		return nil, nil
	}
	opts, err := lint.OptionsOf(p.meta, p.Version.File)
	if err != nil {
		return nil, err
	}
	findings, err := lint.Errors(ctx, c, opts)
	if len(findings) == 0 {
		return nil, err
	}
	lines := make([]string, len(findings))
	for i, f := range findings {
		lines[i] = "lint: " + f.String()
	}
	return []string{firstLines(lines)}, err
}
