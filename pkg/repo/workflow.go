package repo

import (
	"bytes"
	"context"
	"embed"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
)

//go:embed workflows
var workflows embed.FS

// WorkflowPath returns where a host, github or gitlab, looks for the workflow that AddWorkflow writes.
func WorkflowPath(host string) (string, error) {
	switch host {
	case "github":
		return ".github/workflows/gild.yml", nil
	case "gitlab":
		return ".gitlab-ci.yml", nil
	}
	return "", problem.New("there is no workflow for %q", host).Hint("choose github or gitlab")
}

// AddWorkflow writes a workflow that lints and diffs each pull request. It never replaces another.
func (r *Repo) AddWorkflow(ctx context.Context, host string) error {
	path, err := WorkflowPath(host)
	if err != nil {
		return err
	}
	content, err := workflows.ReadFile("workflows/" + host + ".yml")
	if err != nil {
		return err
	}
	return r.Edit(ctx, "init --ci "+host, func(work *source.Source, draft *Draft) error {
		existing, err := work.File(path)
		if existing != nil && !bytes.Equal(existing, content) {
			return problem.At(problem.Place{File: path}, "there is a workflow already").
				Hint("move it away, run this again, and join the two")
		}
		draft.SetFile(path, content)
		return err
	})
}
