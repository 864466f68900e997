package release

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/nif"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/internal/align"
	"github.com/gild-corpus/gild/pkg/internal/spool"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// Texts is a user's own copy of a corpus's texts, found by their hashes.
type Texts struct {
	spool  spool.Spool
	byHash map[string]spool.Ref
	ids    map[string]bool
}

// Add takes in one text. Its id only serves to say whether a document is absent or differs.
func (t *Texts) Add(id, content string) error {
	if t.ids == nil {
		t.ids, t.byHash = map[string]bool{}, map[string]spool.Ref{}
	}
	t.ids[strings.Clone(id)] = true
	// A copy may have had its accents composed or decomposed on the way.
	for _, form := range slices.Compact([]string{norm.NFC.String(content), content, norm.NFD.String(content)}) {
		squeezed := text.WithoutSpace(form)
		hash := textHash(squeezed)
		if _, known := t.byHash[hash]; known {
			continue
		}
		ref, err := t.spool.Put([]byte(squeezed))
		if err != nil {
			return err
		}
		t.byHash[hash] = ref
	}
	return nil
}

// AddCorpus takes in the text of each document.
func (t *Texts) AddCorpus(ctx context.Context, c *corpus.Corpus) error {
	return c.Each(ctx, func(d *corpus.Document) error { return t.Add(d.ID, d.Text.String()) })
}

// Mismatch is a document whose text the user's copy does not supply.
type Mismatch struct {
	Document string `json:"document"`
	// Differs is set if the copy has a document of that id, with another text.
	Differs bool `json:"differs"`
}

// MismatchError names each document that could not be restored.
type MismatchError struct {
	Mismatches []Mismatch
}

func (e *MismatchError) Error() string {
	var b strings.Builder
	b.WriteString("your copy does not have every text, even with white space ignored:")
	for _, m := range e.Mismatches {
		b.WriteString("\n  document " + m.Document +
			map[bool]string{true: ": its text differs", false: ": its text is not among yours"}[m.Differs])
	}
	return b.String()
}

// hydrated is one document's file, restored. One that has no text is restored with the rest.
type hydrated struct {
	path     string
	file     []byte
	secret   secret
	original *corpus.Document
	mismatch *Mismatch
}

// Hydrate rebuilds a release that has no text from the user's copy, and proves
// its fingerprint. The result is a release with text, and with checksums of its own.
func (a *Archive) Hydrate(ctx context.Context, texts *Texts) (*Archive, error) {
	if err := a.Accept(ctx); err != nil {
		return nil, err
	}
	if !a.NoText() {
		return nil, problem.New("%s has its text already", a.Name).Hint("use it as it is, or run `gild clone` on it")
	}
	sealed := map[string]format.File{}
	var documents, kept []format.File
	for _, f := range a.Files {
		switch role, _ := tree.Classify(f.Path); {
		case strings.HasPrefix(f.Path, sealedFolder):
			sealed[f.Path] = f
		case role == tree.DocumentFile:
			documents = append(documents, f)
		case f.Path == tree.Readme:
			kept = append(kept, format.InMemory(f.Path, hydratedReadme(content(a.Files, f.Path))))
		case f.Path != sumsFile && !strings.HasPrefix(f.Path, formatsFolder):
			kept = append(kept, f)
		}
	}
	out, lacking := &packer{spool: new(spool.Spool)}, &MismatchError{}
	var all secret
	var originals []*corpus.Document
	err := corpus.Map(ctx, documents, func(f format.File) (hydrated, error) {
		return hydrateDocument(f, sealed, texts)
	}, func(h hydrated) error {
		if h.original != nil {
			originals = append(originals, h.original)
		}
		if h.mismatch != nil {
			lacking.Mismatches = append(lacking.Mismatches, *h.mismatch)
		} else if h.file != nil {
			all.join(h.secret)
			return out.add(h.path, h.file)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(lacking.Mismatches) > 0 {
		slices.SortFunc(lacking.Mismatches, func(a, b Mismatch) int { return corpus.CompareIDs(a.Document, b.Document) })
		return nil, problem.New("%w", lacking).
			Hint("nothing was written; use the edition that the corpus was made from, and give --text for each of its parts")
	}
	files, err := a.completed(ctx, out, all, kept)
	if err != nil {
		return nil, err
	}
	whole := archiveOf(a.Name, a.Folder, files, nil)
	whole.URL, whole.DOI, whole.originals = a.URL, a.DOI, originals
	if err := whole.Accept(ctx); err != nil {
		return nil, err
	}
	if whole.summary.Fingerprint != a.said.fingerprint {
		return nil, problem.New("%s %w: %s states no fingerprint to prove", a.Name, ErrDamaged, citationFile).
			Hint("get it again, or tell its publisher")
	}
	return whole, nil
}

// completed adds the files that are kept and those that were sealed under all the texts.
func (a *Archive) completed(ctx context.Context, out *packer, all secret, kept []format.File) ([]format.File, error) {
	var rest map[string][]byte
	if err := all.open(sealedRest, content(a.Files, sealedRest), &rest); err != nil {
		return nil, damagedSeal(a.Name+"/"+sealedRest, err)
	}
	for _, path := range slices.Sorted(maps.Keys(rest)) {
		kept = append(kept, format.InMemory(path, rest[path]))
	}
	if err := out.addFiles(ctx, kept); err != nil {
		return nil, err
	}
	return out.finish()
}

func damagedSeal(name string, err error) error {
	return problem.New("%s %w: %w", name, ErrDamaged, err).Hint("get the release again, or tell its publisher")
}

// hydrateDocument prefers the original text, which a later release of the result can then be sealed under too.
func hydrateDocument(f format.File, sealed map[string]format.File, texts *Texts) (hydrated, error) {
	e, err := tree.Entry(f, nil)
	if err != nil {
		return hydrated{}, err
	}
	d, err := e.Load()
	if err != nil || d.Note(currentSlot.note) == "" {
		return hydrated{}, err
	}
	for _, slot := range []sealSlot{originalSlot, currentSlot} {
		ref, held := texts.byHash[d.Note(slot.note)]
		if !held {
			continue
		}
		squeezed, err := texts.spool.Get(ref)
		var data []byte
		if file, ok := sealed[slot.path(f.Path)]; ok && err == nil {
			data, err = file.Bytes()
		}
		if err != nil {
			return hydrated{}, err
		}
		var s stencil
		openErr := secretOf(squeezed).open(slot.path(f.Path), data, &s)
		file, current, base, err := s.fill(squeezed)
		if errors.Join(openErr, err) != nil {
			return hydrated{}, damagedSeal(f.Name, errSeal)
		}
		h := hydrated{path: f.Path, file: file, secret: secretOf(text.WithoutSpace(current))}
		if slot == originalSlot {
			if h.original, err = nif.Decode(d.Name, f.Name, file, nil); err == nil {
				h.original.ReplaceText(align.Texts(current, base)...)
			}
		}
		return h, err
	}
	return hydrated{mismatch: &Mismatch{d.String(), texts.ids[d.ID]}}, nil
}
