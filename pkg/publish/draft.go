package publish

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/problem"
)

// This file has the rules for drafts that hold on every host. A host's send calls checkDraft once it
// knows that the draft is still there, and checkArchive once it has packed, before it changes anything.

// findDraft takes up the open draft of a tag that has since been given to another commit.
func (p *run) findDraft() error {
	return p.takeUp(func(j journal) bool {
		return (len(j.Others) > 0) == p.several() &&
			slices.ContainsFunc(j.Tags, func(tag string) bool { return slices.Contains(p.fresh.Tags, tag) })
	})
}

// takeUp goes on with the open draft of other versions that matches, unless this run has one.
func (p *run) takeUp(matches func(journal) bool) error {
	all, err := journals(p.repo, p.base)
	for _, j := range all {
		if !p.journal.isOpen() && j.isOpen() && j.Project == p.fresh.Project && matches(j) {
			p.journal, p.Replaces = j, j.name()
		}
	}
	return err
}

func (p *run) packing() string { return cmp.Or(strings.Join(p.Packing, " "), "no packing flag") }

// confirming reports whether this run is to publish a draft that was complete before, and so may change nothing in it.
func (p *run) confirming() bool { return p.opts.Confirm && p.journal.MD5 != "" }

// checkDraft refuses to confirm a draft that was made from other commits or with other flags.
func (p *run) checkDraft() error {
	j := p.journal
	switch {
	case !p.opts.Confirm:
		return nil
	case j.ref() != p.fresh.ref():
		return p.differs("it holds %s at the commit %s, and this is %s at %s", j.name(), j.Commit.Short(),
			p.fresh.name(), p.Commit.Short())
	case j.Packing != "" && j.Packing != p.packing():
		return p.differs("it was made with %s, and this run has %s", j.Packing, p.packing())
	}
	return nil
}

// checkArchive refuses to confirm unless the archive is the one that was shown, and the host still holds it.
func (p *run) checkArchive(file *packed, held bool) error {
	switch {
	case !p.confirming():
		return nil
	case file.MD5 != p.journal.MD5:
		return p.differs("its archive has the MD5 %s, and would now have %s, "+
			"since a tag, an ancestor's publication or gild has changed", p.journal.MD5, file.MD5)
	case !held:
		return p.differs("%s has been removed or replaced on the host", file.Name)
	}
	return nil
}

func (p *run) differs(format string, args ...any) error {
	return problem.New("nothing was published, since the draft is not what this run would send: %s",
		fmt.Sprintf(format, args...)).
		Hint("confirm with the draft's own version and flags; " +
			"or run this without --confirm to correct the draft, look it over, and then confirm")
}

// beginUpload notes that the file of this name is gild's, whatever state the upload leaves it in.
func (p *run) beginUpload(ctx context.Context, file *packed) error {
	return p.remember(ctx, func(j *journal) { j.File, j.MD5, j.SHA256 = file.Name, "", "" })
}

// complete notes what the draft holds, which is all that a later run may confirm.
func (p *run) complete(ctx context.Context, file *packed) error {
	return p.remember(ctx, func(j *journal) { j.File, j.MD5, j.SHA256, j.Stale = file.Name, file.MD5, file.SHA256, "" })
}

func (p *run) notOurFile() error {
	return problem.New("the draft has a file called %s that gild did not put there", p.File.Name).
		Hint("remove or rename it at %s", p.Page)
}

// discardAt deletes a draft, unless it has files that the owner added.
func (p *run) discardAt(ctx context.Context, link string, added []string) error {
	if len(added) > 0 {
		return problem.New("the draft has files that gild did not put there: %s", strings.Join(added, ", ")).
			Hint("discard it on its page, %s", p.Page)
	}
	if err := p.call(ctx, http.MethodDelete, link, nil, nil); err != nil && !isGone(err) {
		return err
	}
	return p.discarded(ctx)
}

func (p *run) discarded(ctx context.Context) error {
	p.State, p.File, p.Page, p.NewVersionOf = Discarded, File{}, "", ""
	return p.forgetDraft(ctx)
}

func (p *run) noDraft(context.Context) error {
	return problem.New("this repository has made no draft of %s on %s", p.Tag, p.base).
		Hint("give the version, --api and --repo with which the draft was made")
}

func (p *run) isPublic() error {
	return problem.New("%s is published, and only a draft can be discarded", p.Tag).
		Hint("publish a corrected version under a new tag")
}
