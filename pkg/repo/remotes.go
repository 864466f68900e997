package repo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/source"
	"github.com/gild-corpus/gild/pkg/store"
)

// Remote is another repository under a name.
type Remote struct {
	Name string `json:"name"`
	// URL holds no password.
	URL string `json:"url"`

	address, pushAddress string
}

// Remotes returns the remotes in git's configuration.
func (r *Repo) Remotes() ([]Remote, error) {
	settings, err := r.store.Settings("remote")
	remotes := []Remote{}
	for _, s := range settings {
		name, isURL := strings.CutSuffix(strings.TrimPrefix(s.Key, "remote."), ".url")
		if isURL && !slices.ContainsFunc(remotes, func(known Remote) bool { return known.Name == name }) {
			remotes = append(remotes, Remote{name, store.Redact(s.Value), s.Value,
				cmp.Or(r.store.Config("remote."+name+".pushurl"), s.Value)})
		}
	}
	return remotes, err
}

// absolute makes an address that is a path independent of the current folder.
func absolute(address string) string {
	if full, err := filepath.Abs(address); err == nil && store.IsLocalAddress(address) && !strings.HasPrefix(address, "~") {
		return full
	}
	return address
}

// NameOf returns the name that an address suggests for a folder or a remote: its last part.
func NameOf(address string) string {
	address = strings.TrimSuffix(strings.TrimRight(filepath.ToSlash(absolute(address)), "/"), "/.git")
	name := path.Base(strings.ReplaceAll(address, ":", "/"))
	return strings.TrimSuffix(strings.TrimSuffix(name, ".git"), ".bundle")
}

// remote returns the remote that a user means. With "", that is the one that the
// branch follows, else origin, else the only one. An address stands for itself.
func (r *Repo) remote(name string) (Remote, error) {
	remotes, err := r.Remotes()
	if err != nil {
		return Remote{}, err
	}
	names := make([]string, len(remotes))
	for i, remote := range remotes {
		names[i] = remote.Name
		if remote.Name == cmp.Or(name, r.ownRemote()) || name != "" && remote.address == absolute(name) ||
			name == "" && len(remotes) == 1 {
			return remote, nil
		}
	}
	if strings.ContainsAny(name, `/\:`) || store.IsBundle(name) {
		alias := strings.Map(func(c rune) rune {
			if strings.ContainsRune(" +.~^?*[@", c) {
				return '-'
			}
			return c
		}, NameOf(name))
		for slices.Contains(names, alias) || checkRemoteName(alias) != nil && len(alias) < 64 {
			alias = "other-" + alias
		}
		return Remote{alias, store.Redact(name), absolute(name), absolute(name)}, checkRemoteName(alias)
	}
	switch {
	case len(remotes) == 0:
		return Remote{}, problem.New("this repository has no remote").Hint("add one with `gild remote add origin URL`")
	case name == "":
		return Remote{}, problem.New("there are %d remotes, and none is origin", len(remotes)).
			Hint("name one: %s", strings.Join(names, ", "))
	}
	return Remote{}, problem.New("there is no remote %q", name).
		Hint("there is %s; `gild remote add NAME URL` adds another", strings.Join(names, ", "))
}

func checkRemoteName(name string) error {
	if !store.IsValidRef(store.RemotePrefix+name) || strings.ContainsAny(name, `/+<>|"`) ||
		strings.HasPrefix(name, "-") || name+"/" == source.PublishedPrefix {
		return problem.New("%q cannot be the name of a remote", name).Hint("use letters, digits and dashes, as in origin")
	}
	return nil
}

// remoteChange is what the private ref "remotes" holds, so that the journal, and with it undo, sees a change to the configuration.
type remoteChange struct {
	Name   string          `json:"name"`
	Before []store.Setting `json:"before"`
	After  []store.Setting `json:"after"`
}

const remotesRef = "remotes"

func (r *Repo) changeRemote(ctx context.Context, tx *store.Tx, change remoteChange) error {
	data, err := json.Marshal(change)
	if err != nil {
		return err
	}
	blob, err := tx.PutBlob(data)
	if err == nil {
		err = tx.SetRef(r.store.PrivateRef(remotesRef), blob)
	}
	if err != nil {
		return err
	}
	return tx.Configure(ctx, "remote", change.Name, change.After...)
}

func (r *Repo) remoteSettings(name string) ([]store.Setting, error) {
	settings, err := r.store.Settings("remote")
	return slices.DeleteFunc(settings, func(s store.Setting) bool {
		return s.Key[:strings.LastIndexByte(s.Key, '.')] != "remote."+name
	}), err
}

func newRemoteSettings(name, address string) []store.Setting {
	return []store.Setting{
		{Key: "remote." + name + ".url", Value: absolute(address)},
		{Key: "remote." + name + ".fetch", Value: "+refs/heads/*:" + store.RemotePrefix + name + "/*"},
	}
}

// AddRemote gives an address a name.
func (r *Repo) AddRemote(ctx context.Context, name, address string) error {
	return r.store.Update(ctx, "remote add "+name, func(tx *store.Tx) error {
		remotes, err := r.Remotes()
		if err = errors.Join(err, checkRemoteName(name)); err != nil {
			return err
		}
		if i := slices.IndexFunc(remotes, func(known Remote) bool { return strings.EqualFold(known.Name, name) }); i >= 0 {
			return problem.New("there is a remote %s already, at %s", remotes[i].Name, remotes[i].URL).
				Hint("choose another name, or run `gild remote set-url %s URL`", remotes[i].Name)
		}
		return r.changeRemote(ctx, tx, remoteChange{Name: name, After: newRemoteSettings(name, address)})
	})
}

// SetRemote gives a remote another address. With "", it removes the remote and what is known of its branches; its tags stay.
func (r *Repo) SetRemote(ctx context.Context, name, address string) error {
	description := "remote set-url " + name
	if address == "" {
		description = "remote remove " + name
	}
	return r.store.Update(ctx, description, func(tx *store.Tx) error {
		before, err := r.remoteSettings(name)
		if err != nil {
			return err
		} else if len(before) == 0 {
			return problem.New("there is no remote %q", name).Hint("`gild remote` lists them")
		}
		change := remoteChange{Name: name, Before: before}
		if address != "" {
			url := newRemoteSettings(name, address)[0]
			change.After = append([]store.Setting{url},
				slices.DeleteFunc(slices.Clone(before), func(s store.Setting) bool { return s.Key == url.Key })...)
		} else if err := r.pruneRemote(tx, name, func(string) bool { return true }); err != nil {
			return err
		}
		return r.changeRemote(ctx, tx, change)
	})
}

// pruneRemote deletes those branches of a remote that are gone.
func (r *Repo) pruneRemote(tx *store.Tx, name string, gone func(branch string) bool) error {
	prefix := store.RemotePrefix + name + "/"
	refs, err := r.store.Refs(prefix)
	for _, ref := range refs {
		if err == nil && gone(ref.Name[len(prefix):]) {
			err = tx.SetRef(ref.Name, store.ID{})
		}
	}
	return err
}

// follow makes a branch follow the remote's of its name, as git reads it, unless it follows one already.
func (r *Repo) follow(ctx context.Context, tx *store.Tx, branch, remote string) error {
	key := "branch." + branch + "."
	settings, err := r.store.Settings("branch")
	if err != nil || slices.ContainsFunc(settings, func(s store.Setting) bool { return strings.HasPrefix(s.Key, key) }) {
		return err
	}
	return tx.Configure(ctx, "branch", branch, store.Setting{Key: key + "remote", Value: remote},
		store.Setting{Key: key + "merge", Value: store.BranchPrefix + branch})
}

// Upstream is the remote's branch that ours follows, as it was last fetched.
type Upstream struct {
	Name string `json:"name"`
	// Ahead counts the versions that only ours has, and Behind those that only it has.
	Ahead  int `json:"ahead"`
	Behind int `json:"behind"`
}

func (r *Repo) upstream(head store.Head) (*Upstream, error) {
	followed, ok := strings.CutPrefix(r.store.Config("branch."+shortName(head.Branch)+".merge"), store.BranchPrefix)
	if !ok {
		return nil, nil
	}
	u := &Upstream{Name: r.ownRemote() + "/" + followed}
	tip, err := r.store.Ref(store.RemotePrefix + u.Name)
	if err != nil || tip.IsZero() {
		return nil, err
	} else if tip == head.Commit {
		return u, nil
	}
	ours, ourErr := r.store.Ancestors(head.Commit)
	theirs, theirErr := r.store.Ancestors(tip)
	u.Ahead, u.Behind = len(ours), len(theirs)
	for id := range ours {
		if theirs[id] != nil {
			u.Ahead, u.Behind = u.Ahead-1, u.Behind-1
		}
	}
	return u, errors.Join(ourErr, theirErr)
}
