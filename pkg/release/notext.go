package release

import (
	"context"
	"slices"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/store"
	"github.com/gild-corpus/gild/pkg/text"
)

// sealedDocument is one document's part of a release without text.
type sealedDocument struct {
	files []format.File
	// secret is that of its text. A document that has none goes whole into rest.
	secret secret
	rest   *format.File
}

// addSealed adds the corpus without its text, and sealed, all that restores it.
func (p *Plan) addSealed(ctx context.Context, out *packer, c *corpus.Corpus, rest []format.File) error {
	originals, err := p.originals()
	if err != nil {
		return err
	}
	files, err := tree.Files(c)
	if err != nil {
		return err
	}
	var documents, orders []format.File
	for _, f := range files {
		switch role, _ := tree.Classify(f.Path); role {
		case tree.DocumentFile:
			documents = append(documents, f)
		case tree.OrderFile:
			orders = append(orders, f)
		default:
			rest = append(rest, f)
		}
	}
	positions := make([]int, len(documents)) // tree.Files keeps the order of the entries
	for i := range positions {
		positions[i] = i
	}
	var all secret
	err = corpus.Map(ctx, positions, func(i int) (sealedDocument, error) {
		return p.sealDocument(c.Entries[i], documents[i], originals)
	}, func(s sealedDocument) error {
		if s.rest != nil {
			rest = append(rest, *s.rest)
		} else {
			all.join(s.secret)
		}
		return out.addFiles(ctx, s.files)
	})
	if err != nil {
		return err
	}
	contents := map[string][]byte{}
	for _, f := range rest {
		if contents[f.Path], err = f.Bytes(); err != nil {
			return err
		}
	}
	return out.addFiles(ctx, append(orders,
		format.Lazy(sealedRest, func() ([]byte, error) { return all.seal(sealedRest, contents) })))
}

func (p *Plan) sealDocument(e corpus.Entry, file format.File,
	originals map[corpus.Name]store.Entry) (sealedDocument, error) {
	d, err := e.Load()
	if err != nil {
		return sealedDocument{}, err
	}
	bare, current := d.WithoutText(), text.WithoutSpace(d.Text.String())
	result := sealedDocument{secret: secretOf(current)}
	add := func(slot sealSlot, base string) error {
		s, squeezed := stencilOf(d, base), text.WithoutSpace(base)
		if !s.isCorrection(d.Text.Len()) {
			return nil
		}
		sealed, err := secretOf(squeezed).seal(slot.path(file.Path), s)
		bare.SetNote(slot.note, textHash(squeezed))
		result.files = append(result.files, format.InMemory(slot.path(file.Path), sealed))
		return err
	}
	if current == "" {
		result.rest = &file
	} else if err = add(currentSlot, d.Text.String()); err == nil {
		if original := p.originalText(e, file, originals); text.WithoutSpace(original) != "" &&
			text.WithoutSpace(original) != current {
			err = add(originalSlot, original)
		}
	}
	result.files = append(result.files, format.InMemory(file.Path, nif.Encode(bare)))
	return result, err
}

// originals returns the first file that each document had in the history, even if that was in another split.
func (p *Plan) originals() (map[corpus.Name]store.Entry, error) {
	first := map[corpus.Name]store.Entry{}
	for _, c := range slices.Backward(p.Log) {
		var before store.ID
		if len(c.Parents) > 0 {
			parent, err := p.Repo.History.Commit(c.Parents[0])
			if err != nil {
				return nil, err
			}
			before = parent.Tree
		}
		changes, err := p.Repo.History.Diff(before, c.Tree)
		if err != nil {
			return nil, err
		}
		moved := map[string]store.Entry{}
		for _, change := range changes {
			if role, name := tree.Classify(change.Old.Path); role == tree.DocumentFile && change.New.ID.IsZero() {
				moved[name.ID] = first[name]
			}
		}
		for _, change := range changes {
			if role, name := tree.Classify(change.New.Path); role == tree.DocumentFile && change.New.Mode.IsFile() &&
				!change.New.ID.IsZero() && first[name].ID.IsZero() {
				first[name] = moved[name.ID]
				if first[name].ID.IsZero() {
					first[name] = change.New
				}
			}
		}
	}
	return first, nil
}

// originalText returns the text that a document came into the history with, or "" if it is known to be the same or cannot be read.
func (p *Plan) originalText(e corpus.Entry, file format.File, originals map[corpus.Name]store.Entry) string {
	_, name := tree.Classify(file.Path)
	stored, known := originals[name]
	if !known || e.Key == string(stored.ID[:]) {
		return ""
	}
	data, err := p.Repo.History.Blob(stored.ID)
	if err != nil {
		return ""
	}
	d, err := nif.Decode(name, stored.Path, data, nil)
	if err != nil {
		return ""
	}
	return d.Text.String()
}
