// Package tree is the layout of a version: one canonical NIF file for each
// document, under corpus/<split>/. Repositories and releases both have it.
package tree

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/text"
)

// The fixed names of the layout.
const (
	Folder   = "corpus"
	Readme   = "README.md"
	otherTTL = "_other.ttl"
	order    = "_order"
)

// FanOut is the number of documents above which a split gets subfolders.
const FanOut = 1000

// maxStem leaves room below the 255 bytes that file systems allow.
const maxStem = 200

// Role says what a file is in the layout.
type Role int

// The roles of files.
const (
	// UserFile is any file that gild has no meaning for.
	UserFile Role = iota
	// DocumentFile holds one document.
	DocumentFile
	// OtherFile holds a split's triples that belong to no document.
	OtherFile
	// OrderFile lists a split's ids.
	OrderFile
)

// OtherPath returns the path of a split's OtherFile.
func OtherPath(split string) string { return Folder + "/" + split + "/" + otherTTL }

// OrderPath returns the path of a split's OrderFile.
func OrderPath(split string) string { return Folder + "/" + split + "/" + order }

// Classify returns a path's role, and the split and id that it stands for. An
// id that was too long for a file name comes back shortened; Read restores it.
func Classify(slashPath string) (Role, corpus.Name) {
	rest, ok := strings.CutPrefix(slashPath, Folder+"/")
	if !ok {
		return UserFile, corpus.Name{}
	}
	split, _, nested := strings.Cut(rest, "/")
	if !nested {
		split = corpus.DefaultSplit
	}
	switch base := path.Base(rest); {
	case base == otherTTL:
		return OtherFile, corpus.Name{Split: split}
	case base == order:
		return OrderFile, corpus.Name{Split: split}
	case strings.HasSuffix(base, ".ttl") && base[0] != '.':
		return DocumentFile, corpus.Name{Split: split, ID: unescape(strings.TrimSuffix(base, ".ttl"))}
	}
	return UserFile, corpus.Name{}
}

// Paths returns the path of each document of a split. The ids are all of the split's.
func Paths(split string, ids []string) []string {
	paths, folded := make([]string, len(ids)), make(map[string]int, len(ids))
	for i, id := range ids {
		paths[i] = escape(id, false)
		folded[strings.ToLower(paths[i])]++
	}
	for i, stem := range paths {
		if folded[strings.ToLower(stem)] > 1 { // one file on a case-blind disk
			stem = escape(ids[i], true)
		}
		if len(stem) > maxStem {
			stem = stem[:maxStem/2] + "~" + corpus.ShortHash(ids[i])
		}
		if len(ids) > FanOut {
			stem = corpus.ShortHash(ids[i])[:2] + "/" + stem
		}
		paths[i] = Folder + "/" + split + "/" + stem + ".ttl"
	}
	return paths
}

// escape percent-encodes what some file system would refuse, change or hide.
func escape(id string, capitals bool) string {
	encode := func(s, punctuation string, all bool) string {
		return text.PercentEncode(s, func(c byte) bool {
			safe := 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || 'A' <= c && c <= 'Z' && !capitals
			return all || !safe && strings.IndexByte(punctuation, c) < 0
		})
	}
	first := min(1, len(id))
	return encode(id[:first], "", isDevice(id)) + encode(id[first:], "-_.,=+()@", false)
}

// unescape also gives back an id that is not UTF-8.
func unescape(stem string) string {
	if id, err := url.PathUnescape(stem); err == nil {
		return id
	}
	return stem
}

// isDevice reports whether Windows keeps a name for a device.
func isDevice(name string) bool {
	name, _, _ = strings.Cut(name, ".")
	if len(name) == 4 && '0' <= name[3] && name[3] <= '9' {
		return strings.EqualFold(name[:3], "com") || strings.EqualFold(name[:3], "lpt")
	}
	return len(name) == 3 && slices.Contains([]string{"con", "prn", "aux", "nul"}, strings.ToLower(name))
}

// CheckSplit refuses a name that cannot be a split's folder on every system.
func CheckSplit(split string) error {
	if split == "" || len(split) > maxStem || escape(split, false) != split || strings.HasSuffix(split, ".") {
		return problem.New("%q cannot be the name of a split", split).
			Hint("use letters, digits, - and _, as in train, dev or test")
	}
	return nil
}
