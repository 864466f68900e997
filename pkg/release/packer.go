package release

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/blake3"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/export"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/internal/spool"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// packer collects the files of a release. Each is made once, hashed, and kept in a spool.
type packer struct {
	spool *spool.Spool
	files []format.File
	sums  map[string][32]byte
}

func (out *packer) add(path string, data []byte) error {
	if _, added := out.sums[path]; added {
		return nil
	}
	if out.sums == nil {
		out.sums = map[string][32]byte{}
	}
	ref, err := out.spool.Put(data)
	out.sums[path] = blake3.Sum256(data)
	out.files = append(out.files, format.Lazy(path, func() ([]byte, error) {
		content, err := out.spool.Get(ref)
		return []byte(content), err
	}))
	return err
}

func (out *packer) addFiles(ctx context.Context, files []format.File) error {
	next := -1
	return corpus.Map(ctx, files, format.File.Bytes, func(data []byte) error {
		next++
		return out.add(files[next].Path, data)
	})
}

// finish adds B3SUMS, in the form that b3sum writes, and returns all files.
func (out *packer) finish() ([]format.File, error) {
	slices.SortFunc(out.files, func(a, b format.File) int { return cmp.Compare(a.Path, b.Path) })
	var sums []byte
	for _, f := range out.files {
		if strings.Contains(f.Path, "\n") {
			sums = append(sums, '\\')
		}
		sums = fmt.Appendf(sums, "%x  %s\n", out.sums[f.Path], strings.ReplaceAll(f.Path, "\n", `\n`))
	}
	err := out.add(sumsFile, sums)
	return out.files, err
}

// addFormats writes each split in each further format, under formats/<format>/.
func (p *Plan) addFormats(ctx context.Context, out *packer, r *Release) error {
	c, err := p.Version.Corpus()
	if err != nil {
		return err
	}
	if p.NoText {
		withoutText := func(d *corpus.Document) (*corpus.Document, error) { return d.WithoutText(), nil }
		c = &corpus.Corpus{Entries: c.Transform(withoutText).Entries}
	}
	opts := format.WriteOptions{Meta: r.Meta, Whole: c, Warnings: p.Repo.Warnings}
	for _, f := range p.formats {
		dataset := &export.Dataset{Name: r.Citation.Version}
		for _, split := range c.Splits() {
			stem := formatsFolder + f.Name + "/" + split
			var file bytes.Buffer
			if f.Write == nil {
				err = f.WriteFolder(ctx, func(path string, data []byte) error { return out.add(stem+"/"+path, data) },
					c.Only(split), opts)
			} else if err = f.Write(ctx, &file, c.Only(split), opts); err == nil {
				path := stem + cmp.Or(cmp.Or(f.Extensions...), ".txt")
				err = out.add(path, file.Bytes())
				if export.IsDatasetFormat(f) {
					dataset.Add(f, split, path, file.Bytes())
				}
			}
			if err != nil {
				return fmt.Errorf("writing %s as %s: %w", split, f.Name, err)
			}
		}
		if !export.IsDatasetFormat(f) || r.dataset != nil && f.Name != "parquet" {
			continue
		}
		if err := dataset.Check(); err != nil {
			p.Repo.Warnings.Add("no dataset card", problem.Place{}, "%v; add --also parquet", err)
		} else {
			r.dataset = dataset
		}
	}
	return nil
}

// addHistory bundles the version as the branch main, with the tags of all that led to it.
func (p *Plan) addHistory(ctx context.Context, out *packer, _ *Release) error {
	if !p.opts.WithHistory {
		return nil
	}
	tip := p.Log[0].ID
	ancestors, err := p.Repo.History.Ancestors(tip)
	if err != nil {
		return err
	}
	tags, err := p.Repo.History.Refs(store.TagPrefix)
	if err != nil {
		return err
	}
	refs := []store.Ref{{Name: "HEAD", ID: tip}, {Name: store.BranchPrefix + store.DefaultBranch, ID: tip}}
	for _, tag := range tags {
		commit, _, err := p.Repo.History.Peel(tag.ID)
		if err != nil {
			return err
		}
		// The version's own publication is recorded after its archive is made, and must not change it.
		if ancestors[commit] != nil &&
			(commit != tip || !strings.HasPrefix(tag.Name, store.TagPrefix+source.PublishedPrefix)) {
			refs = append(refs, tag)
		}
	}
	var bundle bytes.Buffer
	if err := p.Repo.History.WriteBundle(ctx, &bundle, refs); err != nil {
		return err
	}
	if bundle.Len() > format.MaxFileInMemory {
		return fmt.Errorf("the history of %s takes more than the 1 GiB that a file in a release may have; release it without --with-history", p.Name)
	}
	return out.add(bundleFile, bundle.Bytes())
}
