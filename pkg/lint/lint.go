// Package lint finds faults in a corpus, as a linter does in code: wrong
// offsets, broken style, ragged boundaries, inconsistent links and odd grammar.
package lint

import (
	"context"
	"slices"
	"sync"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/kb"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/rdf"
)

// Options say what to check, and against what. The zero value runs the default rules.
type Options struct {
	// Meta may be nil.
	Meta   *metadata.File
	Config Config
	// Styles, if set, stand in for the declared style.
	Styles metadata.Styles
	// KB holds mappings and dumps of the knowledge base.
	KB []*kb.File
	// Parses may be nil.
	Parses *Parses
	// System is a linker's output on the same texts. It may be nil.
	System *corpus.Corpus
	// Progress is told how far the work has come. It may be nil.
	Progress func(task string, done, total int)
}

// OptionsOf returns the options that a version declares. file reads one of its
// files, and returns nil for one that is not there.
func OptionsOf(meta *metadata.File, file func(path string) ([]byte, error)) (Options, error) {
	data, err := file(ConfigName)
	if err != nil {
		return Options{}, err
	}
	config, err := ParseConfig(data)
	return Options{Meta: meta, Config: config}, err
}

// Report is what a run found.
type Report struct {
	// Findings are in the order of the corpus.
	Findings  []Finding `json:"findings"`
	Errors    int       `json:"errors"`
	Warnings  int       `json:"warnings"`
	Documents int       `json:"documents"`
	// Silenced counts the findings that the configuration holds back, and Known those that Since took out.
	Silenced int `json:"silenced"`
	Known    int `json:"known,omitempty"`
	// Skipped lists the rules that are on and could not run, or not everywhere.
	Skipped []Skip `json:"skipped"`
	// Style is the style that the corpus follows, if it declares none.
	Style *Followed `json:"followed_style,omitempty"`
}

// Skip says why a rule did not run.
type Skip struct {
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
	// Documents is how many documents it passed over, or 0 if it did not run at all.
	Documents int `json:"documents,omitempty"`
}

// run holds what the documents of one corpus share.
type run struct {
	Options
	rules     []Rule
	index     *index
	system    systemOutput
	knowledge knowledge
	other     func() (map[string][]rdf.Node, error)
}

// Run checks a corpus. It reads each document twice, and holds a window of them.
func Run(ctx context.Context, c *corpus.Corpus, opts Options) (*Report, error) {
	report := &Report{Findings: []Finding{}, Skipped: []Skip{}, Documents: len(c.Entries)}
	r := &run{Options: opts, other: sync.OnceValues(c.Other)}
	if len(r.Styles) == 0 {
		r.Styles = r.Meta.Styles()
	}
	if err := r.prepare(ctx, c); err != nil {
		return nil, err
	}
	for _, rule := range Rules() {
		rule.Severity = r.Config.Severity(rule)
		if rule.Severity == Off {
			continue
		}
		if reason := rule.obstacle(r); reason != "" {
			report.Skipped = append(report.Skipped, Skip{Rule: rule.Name, Reason: reason})
		} else {
			r.rules = append(r.rules, rule)
		}
	}
	whole, err := r.checkWhole()
	if err != nil {
		return nil, err
	}
	report.take(whole)
	done := 0
	err = corpus.Map(ctx, c.Entries, r.checkEntry, func(p *pass) error {
		report.take(p)
		done++
		r.progress("checking", done, len(c.Entries))
		return nil
	})
	if len(r.Styles) == 0 && r.index != nil && !r.Config.groupOff(Style) {
		report.Style = r.index.followed()
	}
	report.tally()
	return report, err
}

// Errors runs only the rules whose findings can be errors, and returns those that are.
func Errors(ctx context.Context, c *corpus.Corpus, opts Options) ([]Finding, error) {
	for _, rule := range Rules() {
		if opts.Config.Severity(rule) != Error {
			opts.Config = opts.Config.with(rule.Name, Off)
		}
	}
	report, err := Run(ctx, c, opts)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(report.Findings, func(f Finding) bool { return f.Severity != Error }), nil
}

// Document checks one document by itself, which is cheap: it leaves out grammar,
// the metadata, and what only a comparison with other documents shows.
func Document(d *corpus.Document, opts Options) []Finding {
	opts.Config, _ = opts.Config.Switch(Off, string(Grammar), "invalid-metadata") // both names are known
	opts.System, opts.KB, opts.Progress = nil, nil, nil
	report, err := Run(context.Background(), corpus.Of(d), opts)
	if err != nil { // nothing is read, so nothing fails
		return nil
	}
	return slices.DeleteFunc(report.Findings, func(f Finding) bool { return f.Document == "" })
}

// Since takes out the findings that an older report has too.
func (r *Report) Since(old *Report) {
	known := map[string]int{}
	for _, f := range old.Findings {
		known[f.ID]++
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool {
		known[f.ID]--
		if known[f.ID] < 0 {
			return false
		}
		r.Known++
		return true
	})
	r.tally()
}

func (r *Report) tally() {
	r.Errors = 0
	for _, f := range r.Findings {
		if f.Severity == Error {
			r.Errors++
		}
	}
	r.Warnings = len(r.Findings) - r.Errors
}

func (r *Report) take(p *pass) {
	r.Findings = append(r.Findings, p.findings...)
	r.Silenced += p.silenced
	for _, skip := range p.skipped {
		i := slices.IndexFunc(r.Skipped, func(s Skip) bool { return s.Rule == skip.Rule && s.Reason == skip.Reason })
		if i < 0 {
			i, r.Skipped = len(r.Skipped), append(r.Skipped, skip)
		}
		r.Skipped[i].Documents++
	}
}

func (r *run) prepare(ctx context.Context, c *corpus.Corpus) (err error) {
	if slices.ContainsFunc(Rules(), func(rule Rule) bool {
		return rule.Name == systemRule && r.Config.Severity(rule) != Off
	}) {
		if r.system, err = readSystem(ctx, c, r.System); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(Rules(), func(rule Rule) bool { return rule.compares && r.Config.Severity(rule) != Off }) {
		return nil
	}
	r.index = newIndex()
	done := 0
	err = corpus.Map(ctx, c.Entries, func(e corpus.Entry) (*pass, error) {
		d, err := e.Load()
		if err != nil {
			return nil, err
		}
		return r.newPass(d), nil
	}, func(p *pass) error {
		r.index.add(p)
		done++
		r.progress("reading", done, len(c.Entries))
		return nil
	})
	if err != nil {
		return err
	}
	r.index.finish()
	r.knowledge, err = r.consultKB(ctx)
	return err
}

// checkWhole runs the rules on what belongs to no document.
func (r *run) checkWhole() (*pass, error) {
	p := &pass{run: r}
	for _, p.rule = range r.rules {
		if p.rule.checkWhole != nil {
			if err := p.rule.checkWhole(p); err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

func (r *run) checkEntry(e corpus.Entry) (*pass, error) {
	d, err := e.Load()
	if err != nil {
		return nil, err
	}
	p := r.newPass(d)
	for _, p.rule = range r.rules {
		switch {
		case p.rule.check == nil:
		case p.rule.readsText && d.NoText:
			p.skip("there is no text")
		default:
			p.rule.check(p)
		}
	}
	slices.SortStableFunc(p.findings, func(a, b Finding) int { return a.Compare(b.Span) })
	return p, nil
}

func (r *run) progress(task string, done, total int) {
	if r.Progress != nil {
		r.Progress(task, done, total)
	}
}
