package repo

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// Publication says where a version was published. It is the annotated tag
// published/<tag>/<host>, whose message has the lines "url: …", "doi: …" and "date: …".
type Publication struct {
	Tag    string   `json:"tag"`
	Host   string   `json:"host"`
	Commit store.ID `json:"commit"`
	URL    string   `json:"url"`
	DOI    string   `json:"doi,omitempty"`
	Date   string   `json:"date,omitempty"`
}

// The starts of those lines of a commit's message that lineage and credit are worked out from.
const (
	// pickedTrailer names the commit that this one was picked from.
	pickedTrailer = "Picked-from: "
	// ReleaseTrailer marks a commit that was made from a release, and gives its fingerprint.
	ReleaseTrailer = "Release-fingerprint: "
	// CreditTrailer names someone whom that release credits.
	CreditTrailer = "Release-credits: "
)

// SandboxHost is the Host of a rehearsal, which any other publication of its version outranks.
const SandboxHost = "zenodo-sandbox"

// IsFromRelease reports whether a commit was made from a release. Its metadata is then its publisher's word.
func IsFromRelease(c *store.Commit) bool {
	return len(Trailers(c.Message, ReleaseTrailer)) > 0 && len(Trailers(c.Message, pickedTrailer)) == 0
}

// Publications returns all that are recorded, in the order of their tags.
func (r *Repo) Publications() ([]Publication, error) {
	const prefix = store.TagPrefix + source.PublishedPrefix
	refs, err := r.store.Refs(prefix)
	if err != nil {
		return nil, err
	}
	var publications []Publication
	for _, ref := range refs {
		commit, annotation, err := r.store.Peel(ref.ID)
		if err != nil {
			return nil, err
		}
		slash := strings.LastIndexByte(ref.Name, '/')
		if annotation == nil || slash < len(prefix) {
			continue
		}
		field := func(key string) string { return cmp.Or(Trailers(annotation.Message, key+": ")...) }
		if p := (Publication{ref.Name[len(prefix):slash], ref.Name[slash+1:], commit, field("url"), field("doi"),
			field("date")}); p.URL != "" {
			publications = append(publications, p)
		}
	}
	return publications, nil
}

// Trailers returns what follows a prefix on the lines of a message that start with it.
func Trailers(message, prefix string) []string {
	var values []string
	for line := range strings.Lines(message) {
		if value, ok := strings.CutPrefix(line, prefix); ok {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

// Foremost returns the publication that stands for each published commit: one
// with a DOI if there is one, and of equals the earliest.
func Foremost(publications []Publication) map[store.ID]Publication {
	rank := func(p Publication) int {
		switch {
		case strings.HasPrefix(p.Host, SandboxHost):
			return 2
		case p.DOI == "":
			return 1
		}
		return 0
	}
	foremost := map[store.ID]Publication{}
	for _, p := range publications {
		if best, seen := foremost[p.Commit]; !seen || cmp.Or(rank(p)-rank(best), strings.Compare(p.Date, best.Date)) < 0 {
			foremost[p.Commit] = p
		}
	}
	return foremost
}

// RecordPublication tags a publication, unless its commit has one at that URL
// already. A second one on a host gets a number after the host's name.
func (r *Repo) RecordPublication(tx *store.Tx, p Publication, by store.Signature) (Publication, error) {
	known, err := r.Publications()
	if err != nil {
		return p, err
	}
	if i := slices.IndexFunc(known, func(k Publication) bool { return k.Commit == p.Commit && k.URL == p.URL }); i >= 0 {
		return known[i], nil
	}
	for host, n := p.Host, 2; slices.ContainsFunc(known, func(k Publication) bool {
		return k.Tag == p.Tag && k.Host == p.Host
	}); n++ {
		p.Host = fmt.Sprintf("%s-%d", host, n)
	}
	message := ""
	for _, field := range [][2]string{{"url", p.URL}, {"doi", p.DOI}, {"date", p.Date}} {
		if field[1] != "" {
			message += field[0] + ": " + strings.Join(strings.Fields(field[1]), " ") + "\n"
		}
	}
	name := source.PublishedPrefix + p.Tag + "/" + p.Host
	id, err := tx.PutAnnotation(store.Annotation{Name: name, Target: p.Commit, Tagger: by, Message: message})
	return p, errors.Join(err, tx.SetRef(store.TagPrefix+name, id))
}
