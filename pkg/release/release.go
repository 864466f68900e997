// Package release packs a version for publishing, and takes it back:
// it verifies archives, restores texts that were left out, and makes commits of releases.
package release

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/export"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/internal/spool"
	"github.com/gild-corpus/gild/pkg/lint"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/text"
)

// Options say what goes into a release.
type Options struct {
	// Final marks the version as usable for official evaluations. A final version may have no lint errors.
	Final bool
	// NoText leaves the text out. So does text_redistributable: false, unless AllowText is set.
	NoText, AllowText bool
	// Also names formats, each of which gets one file for each split.
	Also []string
	// Dataset adds Parquet, unless the text is left out or Also has a format that load_dataset reads.
	Dataset bool
	// WithHistory adds a git bundle.
	WithHistory bool
	// Publishing also asks for a licence and a description.
	Publishing bool
	// Rehearsal lets publications in Zenodo's sandbox count in the lineage. Without it they do not.
	Rehearsal bool
}

// Plan is a version that may be released.
type Plan struct {
	// Name is the version's tag, or else its commit, with its lenses.
	Name string
	// NoText is set if the text is left out, and Derived for the result of a lens.
	NoText, Derived bool

	cite.History
	opts    Options
	meta    *metadata.File
	formats []format.Format
	spool   *spool.Spool
}

// Release is a version, ready to be written with archive.Write.
type Release struct {
	Version  string
	Meta     *metadata.File
	Summary  corpus.Summary
	Citation *Citation
	Files    []format.File
	NoText   bool
	// Changes sums up what changed since the parent, and says which that is. It holds no word of a text.
	Changes string
	// dataset is the release as a config for load_dataset, or nil.
	dataset *export.Dataset

	account account
}

// Prepare checks versions of a repository, and refuses with all the reasons against the first that cannot be released.
func Prepare(ctx context.Context, r *repo.Repo, opts Options, versions ...*source.Source) ([]*Plan, error) {
	plans, shared := make([]*Plan, len(versions)), new(spool.Spool)
	for i, version := range versions {
		if version.Base().Commit.IsZero() {
			return nil, problem.New("%s is no version of this repository", version.Name).Hint("import and commit it first")
		}
		h, err := cite.HistoryOf(r, version, version.Base().Commit)
		if err != nil {
			return nil, err
		}
		if !opts.Rehearsal {
			h.IgnoreSandbox()
		}
		p := &Plan{Derived: h.IsDerived(), History: *h, opts: opts, spool: shared}
		if p.Name, err = h.Name(); err != nil {
			return nil, err
		}
		if err := p.settleMeta(ctx); err != nil {
			return nil, err
		}
		plans[i], err = p, p.check(ctx)
		if err != nil {
			return nil, err
		}
	}
	return plans, nil
}

func (p *Plan) settleMeta(ctx context.Context) (err error) {
	if p.meta, err = p.Meta(ctx); err == nil && p.opts.Final {
		p.meta.Set(metadata.Final, true)
	}
	return err
}

// Packing gives the options that shape the archive, as the flags that ask for them.
func (p *Plan) Packing() []string {
	var flags []string
	for flag, set := range map[string]bool{"--final": p.meta.IsFinal(), "--no-text": p.NoText,
		"--with-history": p.opts.WithHistory} {
		if set {
			flags = append(flags, flag)
		}
	}
	for _, f := range p.formats {
		flags = append(flags, "--also "+f.Name)
	}
	slices.Sort(flags)
	return flags
}

// Citation returns the citation that the release will have at a publication, which may be zero.
func (p *Plan) Citation(ctx context.Context, at repo.Publication) (*Citation, error) {
	return p.Cite(ctx, p.metaAt(at))
}

func (p *Plan) metaAt(at repo.Publication) *metadata.File {
	meta := p.meta.Clone()
	if at.URL != "" {
		cite.Stamp(meta, at)
	}
	return meta
}

// Build packs the version. The URL, DOI and date of a publication, if it is not
// zero, go into the metadata. The same version gives the same files.
func (p *Plan) Build(ctx context.Context, at repo.Publication) (*Release, error) {
	r := &Release{Version: p.Name, Meta: p.metaAt(at), NoText: p.NoText}
	var err error
	if r.Summary, err = p.Version.Summary(ctx); err != nil {
		return nil, err
	}
	if r.Citation, err = p.Cite(ctx, r.Meta); err != nil {
		return nil, err
	}
	out := &packer{spool: p.spool}
	for _, add := range []func(context.Context, *packer, *Release) error{p.addCorpus, p.addFormats, p.addPaperwork,
		p.addHistory} {
		if err := add(ctx, out, r); err != nil {
			return nil, err
		}
	}
	r.Files, err = out.finish()
	return r, err
}

func (p *Plan) addCorpus(ctx context.Context, out *packer, r *Release) error {
	c, err := p.Version.Corpus()
	if err != nil {
		return err
	}
	user, err := p.Version.UserFiles()
	if err != nil {
		return err
	}
	block, _ := r.Meta.Get(metadata.Derivation).(metadata.Map)
	inputs, _ := block.Get("inputs").(metadata.Map)
	lenses := slices.DeleteFunc(user, func(f format.File) bool {
		scores := strings.HasPrefix(f.Path, "results/") && !p.NoText // a list of errors quotes the text
		return !scores && !strings.HasPrefix(f.Path, lensFolder) && f.Path != lint.ConfigName &&
			f.Path != tree.OriginsFile && (inputs.Get(f.Path) == nil || isPacking(f.Path))
	})
	if p.NoText {
		return p.addSealed(ctx, out, c, lenses)
	}
	files, err := tree.Files(c)
	if err != nil {
		return err
	}
	return out.addFiles(ctx, append(files, lenses...))
}

// licenceFiles are the names under which a corpus has its licence.
var licenceFiles = []string{"LICENSE", "LICENSE.md", "LICENSE.txt", "LICENCE", "LICENCE.md", "LICENCE.txt", "COPYING"}

func (p *Plan) addPaperwork(ctx context.Context, out *packer, r *Release) error {
	changes, err := p.changes(ctx, r)
	if err != nil {
		return err
	}
	files := []format.File{
		format.InMemory(metadata.Name, r.Meta.Bytes()), format.InMemory(citationFile, []byte(r.Citation.CFF())),
		format.Lazy(zenodoFile, r.Citation.ZenodoJSON), format.InMemory(changesFile, changes),
		format.InMemory(accountFile, text.JSON(r.account)),
	}
	for _, path := range append([]string{tree.Readme}, licenceFiles...) {
		data, err := p.Version.File(path)
		if err != nil {
			return err
		}
		if path == tree.Readme {
			data = p.card(r, data)
		}
		if data != nil {
			files = append(files, format.InMemory(path, data))
		}
	}
	return out.addFiles(ctx, files)
}

// Folder returns the name of a version's folder in an archive of several.
func Folder(version string) string { return strings.ReplaceAll(version, "/", "-") }

// Together returns the files of one archive that holds several releases, each in its Folder.
func Together(releases []*Release) []format.File {
	title := text.Markdown(cmp.Or(releases[0].Citation.Title, "Releases"))
	index := "# " + title + "\n\nEach folder is a release of one version.\n\n" +
		text.MarkdownHead("lrr", "Version", "Documents", "Mentions", "Fingerprint")
	var files []format.File
	var configs []export.Dataset
	for _, r := range releases {
		if r.dataset != nil {
			configs = append(configs, r.dataset.Below(Folder(r.Version)))
		}
		index += text.MarkdownRow(text.Markdown(Folder(r.Version)), strconv.Itoa(r.Summary.Documents),
			strconv.Itoa(r.Summary.Mentions), "`"+r.Summary.Fingerprint+"`")
		for _, f := range r.Files {
			f.Path = Folder(r.Version) + "/" + f.Path
			files = append(files, f)
		}
	}
	readme := []byte(index)
	if configs != nil {
		readme = export.WithCard(readme, releases[0].Citation.SPDX(), configs...)
	}
	return append(files, format.InMemory(tree.Readme, readme))
}
