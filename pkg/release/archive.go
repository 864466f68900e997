package release

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/blake3"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
)

// Archive is one release that has been opened: gild's own, one made by hand to the paper's layout, or a host's archive of a tag.
type Archive struct {
	// Name is what messages call it, and Folder where it lies in an archive of several.
	Name, Folder string
	// URL is where it was downloaded, if it was, and DOI that of its record.
	URL, DOI string
	Files    []format.File
	// Meta is nil if METADATA.yaml is missing or does not parse.
	Meta *metadata.File

	said     claims
	warnings *problem.Warnings
	// source and summary are set by Verify.
	source  *source.Source
	summary corpus.Summary
	// originals holds the documents whose texts Hydrate found to have been corrected, with the corrections taken back.
	originals []*corpus.Document
}

// Open returns the releases in a folder, .zip or .tar.gz: one, or one for each folder at the top.
func Open(name string, warnings *problem.Warnings) ([]*Archive, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, problem.New("there is no file or folder %q", name).Hint("check the path")
	}
	if !info.IsDir() {
		return Unpack(format.OnDisk(name, filepath.Base(name)), warnings)
	}
	files, err := archive.ReadFolder(name)
	if err != nil {
		return nil, err
	}
	return releasesIn(name, files, warnings), nil
}

// Unpack is Open for a file that need not be on a disk. It is not read again afterwards.
func Unpack(file format.File, warnings *problem.Warnings) ([]*Archive, error) {
	if is, err := archive.Is(file); err != nil || !is {
		return nil, problem.At(problem.Place{File: file.Name}, "this is no .zip or .tar.gz archive").
			Hint("name a release; `gild import` reads single corpus files")
	}
	files, err := archive.Read(file)
	if err != nil {
		return nil, err
	}
	return releasesIn(file.Name, files, warnings), nil
}

func releasesIn(name string, files []format.File, warnings *problem.Warnings) []*Archive {
	folders := map[string][]format.File{}
	for _, f := range files {
		if dir, base := path.Split(f.Path); strings.EqualFold(base, metadata.Name) && strings.Count(dir, "/") <= 1 {
			folders[strings.TrimSuffix(dir, "/")] = nil
		}
	}
	if _, atTop := folders[""]; atTop || len(folders) == 0 {
		return []*Archive{archiveOf(name, "", files, warnings)}
	}
	for _, f := range files {
		folder, rest, _ := strings.Cut(f.Path, "/")
		if list, isRelease := folders[folder]; isRelease {
			f.Path = rest
			folders[folder] = append(list, f)
		}
	}
	var archives []*Archive
	for _, folder := range slices.SortedFunc(maps.Keys(folders), corpus.CompareIDs) {
		archives = append(archives, archiveOf(name+"#"+folder, folder, folders[folder], warnings))
	}
	return archives
}

func archiveOf(name, folder string, files []format.File, warnings *problem.Warnings) *Archive {
	a := &Archive{Name: name, Folder: folder, Files: files, said: claimsOf(files), warnings: warnings}
	for _, f := range files {
		if strings.EqualFold(f.Path, metadata.Name) {
			a.Meta, _ = metadata.Parse(f.Name, content(files, f.Path)) // Verify reports why not
		}
	}
	return a
}

func (a *Archive) has(path string) bool {
	return slices.ContainsFunc(a.Files, func(f format.File) bool { return strings.EqualFold(f.Path, path) })
}

// isPacked reports whether Build made a. A repository may hold a CITATION.cff of its own, and so may a host's archive of it.
func (a *Archive) isPacked() bool {
	return a.has(sumsFile) && (a.has(citationFile) || a.has(zenodoFile)) && a.has(changesFile) ||
		a.said.fingerprint != "" && (a.has(sumsFile) || a.has(zenodoFile) && a.has(changesFile)) || a.NoText()
}

// NoText reports whether a was released without its text, and has not been hydrated.
func (a *Archive) NoText() bool { return isSealed(a.Files) }

// Verdict is what Verify finds.
type Verdict struct {
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	// Summary has the fingerprint that was worked out, or without the text, the one that is stated.
	corpus.Summary
	NoText bool `json:"no_text"`
	// Checksums counts the files that match B3SUMS, and Proven is set if the fingerprint is the one in CITATION.cff.
	Checksums int  `json:"checksums"`
	Proven    bool `json:"fingerprint_proven"`
	// Damage lists what makes the corpus unusable or other than was published, and Flaws what else departs from the layout or the schema.
	Damage []string `json:"damage"`
	Flaws  []string `json:"flaws"`
}

// ErrDamaged is in the chain of the error that refuses a release that fails its verification.
var ErrDamaged = errors.New("fails its verification")

// ErrNoRelease is in the chain of the error that refuses files that do not have the layout of a release at all.
var ErrNoRelease = errors.New("is no release")

// Verify checks layout, schema, checksums and fingerprint.
func (a *Archive) Verify(ctx context.Context) (Verdict, error) {
	v := Verdict{Name: a.Name, NoText: a.NoText(), Damage: []string{}, Flaws: []string{}}
	a.checkLayout(&v)
	if err := a.checkSums(ctx, &v); err != nil {
		return v, err
	}
	s, err := source.OfFiles(ctx, a.Name, a.Files, source.Options{Warnings: a.warnings})
	if err == nil {
		v.Summary, err = s.Summary(ctx)
	}
	switch {
	case err != nil:
		v.Damage = append(v.Damage, err.Error())
	case v.NoText:
		v.Fingerprint, v.Splits = a.said.fingerprint, nil
	case a.isPacked() && a.said.fingerprint != "":
		v.Proven = v.Fingerprint == a.said.fingerprint
		if !v.Proven {
			v.Damage = append(v.Damage, fmt.Sprintf("the corpus has the fingerprint %s, but %s states %s",
				v.Fingerprint, citationFile, a.said.fingerprint))
		}
	}
	a.source, a.summary, v.OK = s, v.Summary, len(v.Damage)+len(v.Flaws) == 0
	return v, ctx.Err()
}

// Accept verifies a once, refuses damage, and warns of flaws.
func (a *Archive) Accept(ctx context.Context) error {
	if a.source != nil {
		return nil
	}
	if !a.isPacked() && (!a.has(metadata.Name) || !a.hasCorpus()) {
		return problem.New("%s %w: it needs %s and a folder corpus/", a.Name, ErrNoRelease, metadata.Name).
			Hint("make a repository with `gild init`, and bring the files in with `gild import`")
	}
	v, err := a.Verify(ctx)
	for _, flaw := range v.Flaws {
		a.warnings.Add("flaw in a release", problem.Place{File: a.Name}, "%s", flaw)
	}
	if err == nil && len(v.Damage) > 0 {
		a.source = nil
		return problem.New("%s %w:\n  %s", a.Name, ErrDamaged, firstLines(v.Damage)).
			Hint("get it again, or tell its publisher; `gild verify` lists all that is wrong")
	}
	return err
}

// firstLines joins the start of a list that may be long.
func firstLines(lines []string) string {
	const shown = 10
	if len(lines) > shown {
		lines = append(lines[:shown:shown], fmt.Sprintf("and %d more", len(lines)-shown))
	}
	return strings.Join(lines, "\n  ")
}

func (a *Archive) hasCorpus() bool {
	return slices.ContainsFunc(a.Files, func(f format.File) bool { return strings.HasPrefix(f.Path, tree.Folder+"/") })
}

func (a *Archive) checkLayout(v *Verdict) {
	if !a.hasCorpus() {
		v.Damage = append(v.Damage, "there is no folder corpus/")
	}
	if !a.has(metadata.Name) {
		v.Damage = append(v.Damage, metadata.Name+" is missing")
	} else if a.Meta != nil && a.Meta.Text(metadata.CorpusName) == "" {
		v.Flaws = append(v.Flaws, metadata.Name+" has no "+metadata.CorpusName)
	}
	if !a.has(tree.Readme) {
		v.Flaws = append(v.Flaws, tree.Readme+" is missing")
	}
	if a.isPacked() && !a.has(sumsFile) {
		v.Damage = append(v.Damage, sumsFile+" is missing")
	}
	for _, fault := range a.Meta.Faults() {
		v.Flaws = append(v.Flaws, fault.Error())
	}
}

// parseSums reads what b3sum writes, and returns the lines that are something else.
func parseSums(data string) (sums map[string]string, bad []int) {
	sums = map[string]string{}
	for i, line := range strings.Split(data, "\n") {
		line, escaped := strings.CutPrefix(strings.TrimSuffix(line, "\r"), `\`)
		digits, name, found := strings.Cut(line, "  ")
		if escaped {
			name = strings.NewReplacer(`\n`, "\n", `\\`, `\`).Replace(name)
		}
		if found && len(digits) == 64 {
			sums[path.Clean(name)] = strings.ToLower(digits)
		} else if line != "" {
			bad = append(bad, i+1)
		}
	}
	return sums, bad
}

func (a *Archive) checkSums(ctx context.Context, v *Verdict) error {
	if !a.has(sumsFile) {
		return nil
	}
	sums, bad := parseSums(string(content(a.Files, sumsFile)))
	for _, line := range bad {
		v.Damage = append(v.Damage, fmt.Sprintf("line %d of %s is no checksum", line, sumsFile))
	}
	files, next := slices.DeleteFunc(slices.Clone(a.Files), func(f format.File) bool { return f.Path == sumsFile }), 0
	err := corpus.Map(ctx, files, func(f format.File) (string, error) {
		data, err := f.Bytes()
		sum := blake3.Sum256(data)
		return hex.EncodeToString(sum[:]), err
	}, func(sum string) error {
		switch name := files[next].Path; sums[name] {
		case sum:
			v.Checksums++
		case "":
			v.Damage = append(v.Damage, name+" is not in "+sumsFile)
		default:
			v.Damage = append(v.Damage, name+" does not match its checksum")
		}
		delete(sums, files[next].Path)
		next++
		return nil
	})
	delete(sums, sumsFile)
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		v.Damage = append(v.Damage, name+" is missing")
	}
	return err
}

// Summary returns the counts and the fingerprint of a release that has been verified.
func (a *Archive) Summary() corpus.Summary { return a.summary }
