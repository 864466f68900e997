package source

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/problem"
)

// INCEpTION's names for the curated version of a document, and for the one that nobody has worked on.
const curated, initial = "CURATION_USER", "INITIAL_CAS"

// project is an export of INCEpTION or WebAnno: for each document, the file of each user.
type project map[string]map[string]format.File

// projectOf is empty for files that are no such export.
func projectOf(files []format.File) project {
	p, marked := project{}, false
	for _, f := range files {
		parts := strings.Split(f.Path, "/")
		marked = marked || parts[0] == "source" || strings.HasPrefix(parts[0], "exportedproject")
		if len(parts) != 3 || parts[0] != "annotation" && parts[0] != "curation" || isAccessory(f.Path) {
			continue
		}
		user := f.Stem()
		if parts[0] == "curation" {
			user = curated
		}
		if p[parts[1]] == nil {
			p[parts[1]] = map[string]format.File{}
		}
		p[parts[1]][user], marked = f, marked || user == curated || user == initial
	}
	if !marked {
		return nil
	}
	return p
}

func usersOf(versions map[string]format.File) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(versions)), func(user string) bool {
		return user == curated || user == initial
	})
}

func (p project) users() []string {
	all := map[string]format.File{}
	for _, versions := range p {
		maps.Copy(all, versions)
	}
	return usersOf(all)
}

// OpenAnnotators opens the work of each user of a project export, under the user's name. Anything else has none.
func OpenAnnotators(ctx context.Context, name string, opts Options) (sources []*Source, err error) {
	if !exists(name) {
		return nil, nil
	}
	files, err := listPath(name, opts.Stdin)
	if err != nil {
		return nil, err
	}
	for _, user := range projectOf(files).users() {
		opts.Annotator = user
		s, err := OfFiles(ctx, user, files, opts)
		if err != nil {
			return nil, err
		}
		sources = append(sources, s)
	}
	return sources, nil
}

// choose returns one file for each document, under the document's name.
func (p project) choose(name, annotator string) ([]format.File, error) {
	if annotator != "" && !slices.Contains(p.users(), annotator) {
		return nil, problem.At(problem.Place{File: name}, "the project has no annotator %q", annotator).
			Hint("it has %s", strings.Join(p.users(), ", "))
	}
	var files []format.File
	for _, document := range slices.Sorted(maps.Keys(p)) {
		user, users := annotator, usersOf(p[document])
		switch _, isCurated := p[document][curated]; {
		case user != "":
		case isCurated:
			user = curated
		case len(users) > 1:
			return nil, problem.At(problem.Place{File: name}, "%s has several annotators, and nothing under curation/",
				document).Hint("choose with --annotator: %s", strings.Join(users, ", "))
		default:
			user = append(users, initial)[0]
		}
		f, worked := p[document][user]
		if !worked {
			continue
		}
		f, err := unzipped(f)
		if err != nil {
			return nil, err
		}
		f.Path = strings.TrimSuffix(document, path.Ext(document)) + path.Ext(f.Path)
		files = append(files, f)
	}
	return files, nil
}

// unzipped returns the XMI file that INCEpTION packs with its type system.
func unzipped(f format.File) (format.File, error) {
	if path.Ext(f.Path) != ".zip" {
		return f, nil
	}
	inside, err := archive.Read(f)
	if i := slices.IndexFunc(inside, func(f format.File) bool { return path.Ext(f.Path) == ".xmi" }); i >= 0 {
		return inside[i], nil
	}
	return f, err
}
