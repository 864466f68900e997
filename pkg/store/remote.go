package store

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/problem"
)

// Listing is what another repository has.
type Listing struct {
	// Refs never holds any under refs/gild/, which are each working tree's own.
	Refs map[string]ID
	// Head is the full name of the branch that it shows first, or "".
	Head string
}

// RefUpdate asks another repository to move a ref that still has the Old value.
type RefUpdate struct {
	Name     string
	Old, New ID
}

// peer is one way to reach another repository.
type peer interface {
	list(ctx context.Context) (Listing, error)
	// fetch brings the objects that wants reach and haves do not.
	fetch(ctx context.Context, tx *Tx, wants, haves []ID) error
	// push sends objects and updates, and returns the reason for each update that was declined.
	push(ctx context.Context, tx *Tx, objects []ID, updates []RefUpdate) (map[string]string, error)
	close() error
}

// Connection is an open line to another repository, for one fetch or one push.
type Connection struct {
	Listing
	peer peer
	// address is for messages, and holds no password.
	address string
}

// IsLocalAddress reports whether an address is a path, and not a URL or host:path.
func IsLocalAddress(address string) bool {
	colon, slash := strings.IndexByte(address, ':'), strings.IndexAny(address, `/\`)
	return colon < 0 || 0 <= slash && slash < colon || filepath.VolumeName(address) != ""
}

// Redact returns an address with no password or token in it.
func Redact(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.User == nil || !strings.HasPrefix(u.Scheme, "http") {
		return address
	}
	u.User = nil
	return u.String()
}

// localPath returns the path that an address names, if it names one. A relative one starts at dir.
func localPath(dir, address string) (string, bool) {
	if u, err := url.Parse(address); err == nil && u.Scheme == "file" {
		if path := strings.TrimPrefix(u.Path, "/"); filepath.VolumeName(path) != "" {
			return filepath.FromSlash(path), true
		}
		return filepath.FromSlash(u.Path), true
	}
	return within(dir, expandHome(address)), IsLocalAddress(address)
}

// Connect opens the repository at a path or at an http, https or ssh address, or a git bundle, and lists its refs.
func (s *Store) Connect(ctx context.Context, address string, push bool) (*Connection, error) {
	c := &Connection{address: Redact(address)}
	var err error
	if path, local := localPath(s.root, address); !local {
		c.peer, err = newHostPeer(s, address, push)
	} else if IsBundle(path) {
		c.peer = &bundlePeer{path: path}
	} else {
		c.peer, err = newFolderPeer(path, push)
	}
	if err != nil {
		return nil, c.explain(err)
	}
	if c.Listing, err = c.peer.list(ctx); err != nil {
		_ = c.peer.close() // the first error says more
		return nil, c.explain(err)
	}
	maps.DeleteFunc(c.Refs, func(name string, _ ID) bool {
		return !IsValidRef(name) || strings.HasPrefix(name, "refs/gild/")
	})
	return c, nil
}

func (c *Connection) explain(err error) error {
	if err == nil || problem.HintOf(err) != "" || errors.Is(err, context.Canceled) {
		return err
	}
	return problem.At(problem.Place{File: c.address}, "%w", err).
		Hint("nothing has changed here; check the address and your connection, then run the command again")
}

// Close ends the connection. What it was for is done or has failed by then, so there is nothing to report.
func (c *Connection) Close() { _ = c.peer.close() }

// tips returns the values of all branches, tags and remote branches. All that they reach is stored.
func (s *Store) tips() ([]ID, error) {
	var tips []ID
	for _, prefix := range []string{BranchPrefix, RemotePrefix, TagPrefix} {
		refs, err := s.Refs(prefix)
		if err != nil {
			return nil, err
		}
		for _, ref := range refs {
			tips = append(tips, ref.ID)
		}
	}
	return tips, nil
}

// Fetch brings all that some of the other repository's ids reach, and checks
// that nothing is missing. It moves no ref. What it brings is synced before the Tx moves any.
func (tx *Tx) Fetch(ctx context.Context, c *Connection, wants []ID) error {
	tips, err := tx.w.tips()
	if err != nil {
		return err
	}
	known, err := tx.w.knownFrom(tips)
	if err != nil {
		return err
	}
	var lacking []ID
	asked := map[ID]bool{}
	for _, id := range wants {
		if !known[id] && !asked[id] {
			lacking, asked[id] = append(lacking, id), true
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	if err := c.peer.fetch(ctx, tx, lacking, tips); err != nil {
		return c.explain(err)
	}
	arrived, err := tx.w.objectsBetween(ctx, lacking, known)
	for _, id := range arrived {
		if held, _ := tx.batch.holds(id); err == nil && !held && !tx.w.Has(id) {
			err = ErrDamaged
		}
	}
	if errors.Is(err, ErrDamaged) {
		return problem.At(problem.Place{File: c.address}, "it did not send all that its versions hold").
			Hint("nothing has changed here; it may be damaged or shallow, so ask whoever keeps it")
	}
	return err
}

// Push sends all that the updates need and asks for them. It returns the reason for each that was declined.
func (tx *Tx) Push(ctx context.Context, c *Connection, updates []RefUpdate) (map[string]string, error) {
	var wants []ID
	for _, u := range updates {
		if !strings.HasPrefix(u.Name, BranchPrefix) && !strings.HasPrefix(u.Name, TagPrefix) || u.New.IsZero() {
			return nil, problem.New("%s cannot be pushed", u.Name).Hint("only branches and tags are shared")
		}
		wants = append(wants, u.New)
	}
	known, err := tx.w.knownFrom(slices.Collect(maps.Values(c.Refs)))
	if err != nil || len(updates) == 0 {
		return nil, err
	}
	objects, err := tx.w.objectsBetween(ctx, wants, known)
	if err != nil {
		return nil, err
	}
	declined, err := c.peer.push(ctx, tx, objects, updates)
	if len(declined) < len(updates) {
		tx.Irreversible()
	}
	return declined, c.explain(err)
}

// OpenOther opens the repository in a folder, bare or not, to read it. It does not finish that repository's cut-off work.
func OpenOther(dir string) (*Store, error) {
	gitDir := filepath.Join(dir, ".git")
	if link, err := os.ReadFile(gitDir); err == nil {
		gitDir = within(dir, strings.TrimPrefix(string(link), "gitdir:"))
	}
	for _, candidate := range []string{gitDir, dir, dir + ".git"} {
		if info, err := os.Stat(filepath.Join(candidate, "HEAD")); err == nil && !info.IsDir() {
			return openGitDir(candidate)
		}
	}
	return nil, problem.New("%w at %s", errNotThere, dir).
		Hint("check the path: it is the folder that holds .git, a bare repository or a git bundle")
}

// errNotThere is in the chain of the error for a path at which there is no repository.
var errNotThere = errors.New("there is no repository")
