package judge

import (
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/diff"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/inplace"
	"github.com/gild-corpus/gild/pkg/lint"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
)

// Repair makes lint's safe repairs in the documents of the working tree where
// the findings have any, and returns the findings that it mended.
func Repair(ctx context.Context, r *repo.Repo, findings []lint.Finding,
	opts lint.Options) (mended []lint.Finding, err error) {
	findings = slices.DeleteFunc(slices.Clone(findings), func(f lint.Finding) bool { return !f.IsSafe() })
	if len(findings) == 0 {
		return nil, nil
	}
	err = r.Edit(ctx, "lint --fix", func(work *source.Source, draft *repo.Draft) error {
		c, err := work.Corpus()
		if err != nil {
			return err
		}
		return corpus.Map(ctx, lint.Affected(c, findings).Entries, func(e corpus.Entry) ([]lint.Finding, error) {
			d, err := e.Load()
			if err != nil {
				return nil, err
			}
			d, fixed, err := lint.Repair(d, opts)
			if err != nil || len(fixed) == 0 {
				return nil, err
			}
			return fixed, draft.Put(d)
		}, func(fixed []lint.Finding) error {
			mended = append(mended, fixed...)
			return nil
		})
	})
	return mended, err
}

// Silence records in the working tree that these findings have been judged.
func Silence(ctx context.Context, r *repo.Repo, findings []lint.Finding, reason string) error {
	return r.Edit(ctx, "lint --silence", func(work *source.Source, draft *repo.Draft) error {
		data, err := work.File(lint.ConfigName)
		if err == nil {
			data, err = lint.Silence(data, findings, reason)
		}
		draft.SetFile(lint.ConfigName, data)
		return err
	})
}

// RepairFile is Repair for a corpus in a file of its own.
func RepairFile(ctx context.Context, f *inplace.File, findings []lint.Finding, opts lint.Options) (mended []lint.Finding, err error) {
	findings = slices.DeleteFunc(slices.Clone(findings), func(f lint.Finding) bool { return !f.IsSafe() })
	change := func(c *corpus.Corpus, put edit.Put) error {
		return lint.Affected(c, findings).Each(ctx, func(d *corpus.Document) error {
			repaired, fixed, err := lint.Repair(d, opts)
			if err != nil || len(fixed) == 0 {
				return err
			}
			mended = append(mended, fixed...)
			return put(d, repaired)
		})
	}
	err = f.Rewrite(ctx, repo.Rewrite{Change: change, Changed: func(*diff.Document) {}})
	return mended, err
}
