package repo

import (
	"cmp"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/store"
)

// Author returns who is at work, now: the one given as "Name <mail>", else the
// one in GIT_AUTHOR_NAME and GIT_AUTHOR_EMAIL, else the one in git's configuration.
func (r *Repo) Author(given string) (store.Signature, error) {
	person := metadata.ParsePerson(given)
	if given == "" {
		person = metadata.Person{Name: os.Getenv("GIT_AUTHOR_NAME"), Email: os.Getenv("GIT_AUTHOR_EMAIL")}
		if person.Name == "" || person.Email == "" {
			person = metadata.Person{Name: cmp.Or(person.Name, r.store.Config("user.name")),
				Email: cmp.Or(person.Email, r.store.Config("user.email"))}
		}
	}
	if person.Name == "" {
		return store.Signature{}, problem.New("gild does not know who you are").
			Hint(`give --author "Name <mail>", set GIT_AUTHOR_NAME and GIT_AUTHOR_EMAIL, or set user.name and user.email in git's configuration`)
	}
	when, err := authorDate(os.Getenv("GIT_AUTHOR_DATE"))
	return store.Signature{Name: person.Name, Email: person.Email, When: when}, err
}

// authorDate reads the forms of GIT_AUTHOR_DATE that git documents.
func authorDate(given string) (time.Time, error) {
	if given == "" {
		return time.Now().Truncate(time.Second), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05-0700", "2006-01-02T15:04:05 -0700",
		"2006-01-02 15:04:05 -0700", "2006-01-02T15:04:05", time.DateTime, time.RFC1123Z} {
		if when, err := time.ParseInLocation(layout, given, time.Local); err == nil {
			return when, nil
		}
	}
	digits, offset, _ := strings.Cut(strings.TrimPrefix(given, "@"), " ")
	seconds, err := strconv.ParseInt(digits, 10, 64)
	zone, zoneErr := time.Parse("-0700", cmp.Or(offset, "+0000"))
	if err != nil || zoneErr != nil {
		return time.Time{}, problem.New("GIT_AUTHOR_DATE is %q, which is no date", given).
			Hint("write it as 2026-01-31T12:00:00Z, or unset it")
	}
	return time.Unix(seconds, 0).In(zone.Location()), nil
}
