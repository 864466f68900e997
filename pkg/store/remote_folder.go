package store

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/gild-corpus/gild/pkg/problem"
)

// folderPeer is a repository on this machine. It is read and written directly,
// since go-git's server checks neither old values nor the checked-out branch.
type folderPeer struct {
	// other is nil until the first push makes it.
	other *Store
	dir   string
}

func newFolderPeer(dir string, push bool) (*folderPeer, error) {
	other, err := OpenOther(dir)
	if errors.Is(err, errNotThere) && push {
		if entries, readErr := os.ReadDir(dir); readErr == nil && len(entries) == 0 ||
			errors.Is(readErr, os.ErrNotExist) && strings.HasSuffix(dir, ".git") {
			return &folderPeer{dir: dir}, nil
		}
	}
	if err == nil && push && other.Config("core.bare") != "true" {
		if filepath.Base(other.gitDir) == ".git" {
			dir = filepath.Dir(other.gitDir)
		}
		if _, noWork := os.Lstat(filepath.Join(dir, ".git")); noWork == nil {
			other, err = Open(dir)
		}
	}
	return &folderPeer{other, dir}, err
}

func (p *folderPeer) close() error {
	if p.other == nil {
		return nil
	}
	return p.other.Close()
}

func (p *folderPeer) list(context.Context) (Listing, error) {
	listing := Listing{Refs: map[string]ID{}}
	if p.other == nil {
		return listing, nil
	}
	refs, err := p.other.Refs("refs/")
	for _, ref := range refs {
		listing.Refs[ref.Name] = ref.ID
	}
	head, headErr := p.other.Head()
	listing.Head = head.Branch
	return listing, errors.Join(err, headErr)
}

func (p *folderPeer) fetch(ctx context.Context, tx *Tx, wants, haves []ID) error {
	known, err := tx.w.knownFrom(haves)
	if err != nil {
		return err
	}
	ids, err := p.other.objectsBetween(ctx, wants, known)
	if err != nil {
		return err
	}
	return tx.batch.take(ctx, p.other, ids)
}

// take adds those of another store's objects that this one lacks.
func (b *batch) take(ctx context.Context, from *Store, ids []ID) error {
	if len(ids) > maxLooseObjects {
		return b.copyFrom(ctx, from, ids)
	}
	for _, id := range ids {
		found, err := from.objects.read(id)
		if err == nil {
			_, err = written(b.put(found))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *folderPeer) push(ctx context.Context, tx *Tx, objects []ID, updates []RefUpdate) (map[string]string, error) {
	if p.other == nil {
		if err := p.makeBare(updates[0].Name); err != nil {
			return nil, err
		}
	}
	if p.other.commonDir == tx.w.commonDir {
		return nil, problem.New("%s is this repository itself", p.dir).Hint("name another one")
	}
	return nil, p.other.Update(ctx, "receive a push", func(there *Tx) error {
		if err := there.batch.take(ctx, tx.w.Store, objects); err != nil {
			return err
		}
		for _, u := range updates {
			if err := p.receive(there, u); err != nil {
				return err
			}
		}
		there.Irreversible()
		if p.other.root == "" {
			return there.finishUnjournalled(ctx)
		}
		return nil
	})
}

// receive moves one ref of the other repository. Its working tree follows its current branch, if nothing is uncommitted there.
func (p *folderPeer) receive(there *Tx, u RefUpdate) error {
	if now, err := p.other.Ref(u.Name); err != nil || now != u.Old {
		return errors.Join(err, problem.New("%s has just changed in %s", u.Name, p.dir).
			Hint("nothing was pushed; run `gild pull`, and push again"))
	}
	if p.other.root == "" || u.Name != there.head.Branch {
		return there.SetRef(u.Name, u.New)
	}
	from, err := p.other.TreeOf(u.Old)
	if err != nil {
		return err
	}
	work, err := p.other.Snapshot()
	if merging, _ := p.other.Ref(p.other.PrivateRef("merge")); err == nil && (work != from || !merging.IsZero()) {
		err = problem.New("%s is checked out in %s, with work that is not committed",
			plumbing.ReferenceName(u.Name).Short(), p.dir).
			Hint("nothing was pushed; pull from there, or push to a bare repository: a path that ends in .git is made one")
	}
	if err != nil {
		return err
	}
	to, err := p.other.TreeOf(u.New)
	return errors.Join(err, there.UpdateWork(from, to), there.Advance(u.New))
}

// finishUnjournalled moves the refs of a bare repository, which has no journal: each moves in one step, after the objects are synced.
func (tx *Tx) finishUnjournalled(ctx context.Context) error {
	op := tx.op
	tx.op.Refs = nil
	if err := tx.w.checkNotHeld(&op); err != nil {
		return err
	}
	err := tx.batch.flush()
	for i := 0; i < len(op.Refs) && err == nil; i++ {
		err = tx.w.lockRef(ctx, op.Refs[i].Name, op.Refs[i].New)
	}
	if err == nil {
		err = tx.w.checkUnmoved(&op)
	}
	for i := 0; i < len(op.Refs) && err == nil; i++ {
		err = tx.w.writeRef(op.Refs[i].Name, op.Refs[i].New)
	}
	if err != nil {
		return cannotWrite(err)
	}
	return nil
}

// makeBare makes the repository that a first push goes to. HEAD comes last, since it is what marks one.
func (p *folderPeer) makeBare(first string) (err error) {
	if !strings.HasPrefix(first, BranchPrefix) {
		first = BranchPrefix + DefaultBranch
	}
	for _, sub := range []string{"objects/pack", "objects/info", "refs/heads", "refs/tags"} {
		err = errors.Join(err, os.MkdirAll(filepath.Join(p.dir, sub), 0o777))
	}
	if err == nil {
		err = writeSynced(filepath.Join(p.dir, "config"),
			[]byte("[core]\n\trepositoryformatversion = 0\n\tbare = true\n"), 0o666)
	}
	if err == nil {
		err = writeSynced(filepath.Join(p.dir, "HEAD"), []byte("ref: "+first+"\n"), 0o666)
	}
	if err != nil {
		return problem.New("cannot make a repository at %s: %w", p.dir, err).Hint("choose a place where you may write")
	}
	p.other, err = openGitDir(p.dir)
	return err
}

// bundlePeer is a git bundle: a list of refs, and then a pack.
type bundlePeer struct {
	path  string
	start int64
}

var bundleMarks = []string{"# v2 git bundle\n", "# v3 git bundle\n"}

// IsBundle reports whether a path is a git bundle.
func IsBundle(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	mark := make([]byte, len(bundleMarks[0]))
	_, err = io.ReadFull(f, mark)
	return errors.Join(err, f.Close()) == nil && slices.Contains(bundleMarks, string(mark))
}

func (p *bundlePeer) close() error { return nil }

func (p *bundlePeer) list(context.Context) (listing Listing, err error) {
	f, err := os.Open(p.path)
	if err != nil {
		return listing, err
	}
	listing, p.start, err = readBundleHeader(f)
	return listing, errors.Join(err, f.Close())
}

// readBundleHeader returns a bundle's refs, and the offset of its pack.
func readBundleHeader(r io.Reader) (Listing, int64, error) {
	listing, lines := Listing{Refs: map[string]ID{}}, bufio.NewReaderSize(r, 1<<16)
	for size := int64(0); ; {
		raw, err := lines.ReadSlice('\n')
		line := strings.TrimSuffix(string(raw), "\n")
		digits, name, _ := strings.Cut(line, " ")
		size += int64(len(raw))
		switch id, isID := ParseID(digits); {
		case err == nil && line == "":
			listing.guessHead()
			return listing, size, nil
		case err == nil && isID:
			listing.Refs[name] = id
		case strings.HasPrefix(line, "-") || strings.HasPrefix(line, "@") && line != "@object-format=sha1":
			return listing, 0, problem.New("this bundle holds only part of a history, or has SHA-256 ids").
				Hint("make a whole one with `git bundle create FILE --all`")
		case err != nil || line[0] != '#' && line[0] != '@':
			return listing, 0, problem.New("this bundle's list of refs cannot be read").Hint("get the file again")
		}
	}
}

// guessHead finds the branch that HEAD is at, where only its id is known.
func (l *Listing) guessHead() {
	head, ok := l.Refs["HEAD"]
	for name, id := range l.Refs {
		if ok && id == head && strings.HasPrefix(name, BranchPrefix) && l.Head != BranchPrefix+DefaultBranch &&
			(l.Head == "" || name < l.Head || name == BranchPrefix+DefaultBranch) {
			l.Head = name
		}
	}
	if _, taken := l.Refs[BranchPrefix+DefaultBranch]; ok && l.Head == "" && !taken {
		l.Head, l.Refs[BranchPrefix+DefaultBranch] = BranchPrefix+DefaultBranch, head
	}
}

func (p *bundlePeer) fetch(ctx context.Context, tx *Tx, _, _ []ID) error {
	f, err := os.Open(p.path)
	if err != nil {
		return err
	}
	if _, err = f.Seek(p.start, io.SeekStart); err == nil {
		err = tx.w.takePack(ctx, f)
	}
	return errors.Join(err, f.Close())
}

func (p *bundlePeer) push(context.Context, *Tx, []ID, []RefUpdate) (map[string]string, error) {
	return nil, problem.New("%s is a bundle, which takes no push", p.path).
		Hint("add a repository with `gild remote add NAME URL`")
}
