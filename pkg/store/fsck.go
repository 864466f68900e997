package store

import (
	"bytes"
	"context"
	"crypto/sha1"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Damage is what Check finds.
type Damage struct {
	// Objects is the number that were read.
	Objects int
	// Files says what is wrong with each damaged file in .git, by its path there.
	Files map[string]string
	// Commits holds, for each commit that cannot be read whole, the paths that
	// are lost. A folder's ends in a slash, and "" is the commit itself.
	Commits map[ID][]string
}

type checker struct {
	*Store
	Damage
	ctx      context.Context
	progress func(done, total int)
	total    int
	// unsound holds the objects that have a damaged copy.
	unsound map[ID]bool
	// lost holds the lost paths of each tree that has been walked.
	lost map[ID][]string
}

// Check reads every byte of every object, pack and index, and follows every ref to all that it reaches.
func (s *Store) Check(ctx context.Context, progress func(done, total int)) (Damage, error) {
	c := &checker{Store: s, ctx: ctx, progress: progress, unsound: map[ID]bool{}, lost: map[ID][]string{}}
	c.Files, c.Commits = map[string]string{}, map[ID][]string{}
	loose, err := s.looseIDs()
	if err != nil {
		return c.Damage, err
	}
	packs := c.openPacks()
	c.total = len(loose)
	for _, p := range packs {
		c.total += p.count
	}
	for _, id := range loose {
		name := loosePath(s.objects.dirs[0], id)
		if data, err := os.ReadFile(name); !errors.Is(err, os.ErrNotExist) {
			found, err := decodeLoose(data)
			c.object(name, id, err == nil && found.id() == id)
		}
	}
	for _, p := range packs {
		c.pack(p)
		if err := errors.Join(ctx.Err(), p.file.Close()); err != nil {
			return c.Damage, err
		}
	}
	if data, _ := os.ReadFile(s.indexPath()); len(data) > 0 && !bytes.HasSuffix(data, make([]byte, sha1.Size)) &&
		!endsInItsHash(bytes.NewReader(data), int64(len(data))) {
		c.file(s.indexPath(), "its checksum is wrong; it is only a cache, so delete it and run `git reset`, or just commit")
	}
	return c.Damage, errors.Join(c.refs(), ctx.Err())
}

func (c *checker) file(name, what string) {
	if inside, err := filepath.Rel(c.commonDir, name); err == nil {
		name = filepath.ToSlash(inside)
	}
	if c.Files[name] == "" {
		c.Files[name] = what
	}
}

func (c *checker) object(file string, id ID, sound bool) {
	if !sound {
		c.unsound[id] = true
		c.file(file, "object "+id.Short()+" in it is not what its id says")
	}
	c.Objects++
	c.progress(c.Objects, c.total)
}

func (c *checker) openPacks() []*pack {
	var packs []*pack
	entries, _ := os.ReadDir(filepath.Join(c.objects.dirs[0], "pack")) // without it, refs finds what is missing
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(filepath.Join(c.objects.dirs[0], "pack", entry.Name()), ".idx"); ok {
			if p, err := openPack(name); err != nil {
				c.file(name+".idx", "it cannot be opened with its pack")
			} else {
				packs = append(packs, p)
			}
		}
	}
	return packs
}

func endsInItsHash(r io.ReaderAt, size int64) bool {
	var stated ID
	hash := sha1.New()
	_, statedErr := r.ReadAt(stated[:], size-sha1.Size)
	_, err := io.Copy(hash, io.NewSectionReader(r, 0, size-sha1.Size))
	return statedErr == nil && err == nil && ID(hash.Sum(nil)) == stated
}

func (c *checker) pack(p *pack) {
	blamed := p.name + ".pack"
	if !endsInItsHash(bytes.NewReader(p.index), int64(len(p.index))) {
		blamed = p.name + ".idx"
		c.file(blamed, "its checksum is wrong; `git index-pack` makes it anew from its pack")
	}
	for _, at := range p.byOffset() {
		if c.ctx.Err() == nil {
			c.object(blamed, at.id, p.holdsSound(at))
		}
	}
	if !endsInItsHash(p.file, sizeOf(p.name+".pack")) {
		c.file(p.name+".pack", "its checksum is wrong")
	}
}

func (c *checker) refs() error {
	names, _, err := c.refNames("refs/")
	seen := map[ID]bool{{}: true}
	for _, name := range append(names, "HEAD") {
		id, refErr := c.Ref(name)
		if refErr == nil && id.IsZero() {
			continue
		}
		found, readErr := c.objects.read(id)
		commit, _, peelErr := c.Peel(id)
		switch {
		case refErr != nil || readErr != nil || peelErr != nil:
			if isPrivate(name) {
				c.file(c.refPath(name), "this entry of the journal is lost; `gild gc --forget` drops the journal")
				continue
			}
			c.file(c.refPath(name), "it names no object that can be read")
			if !id.IsZero() {
				c.Commits[id] = []string{""}
			}
		case found.kind == treeKind && len(c.tree(id, 0)) > 0:
			c.file(c.refPath(name), "this entry of the journal has lost files, so undo cannot go back past it")
		}
		for queue := []ID{commit}; len(queue) > 0 && c.ctx.Err() == nil; queue = queue[1:] {
			if id := queue[0]; !seen[id] {
				seen[id], queue = true, append(queue, c.commit(id)...)
			}
		}
	}
	return err
}

// commit checks a commit's files, and returns its parents.
func (c *checker) commit(id ID) []ID {
	commit, err := c.Commit(id)
	if err != nil {
		c.Commits[id] = []string{""}
		return nil
	}
	if lost := c.tree(commit.Tree, 0); len(lost) > 0 {
		c.Commits[id] = lost
	}
	return commit.Parents
}

func (c *checker) tree(id ID, depth int) []string {
	lost, walked := c.lost[id]
	if walked {
		return lost
	}
	entries, err := c.readTree(id)
	if err != nil || depth > maxTreeDepth {
		entries, lost = nil, []string{""}
	}
	for _, e := range entries {
		if e.Mode == Folder {
			for _, path := range c.tree(e.ID, depth+1) {
				lost = append(lost, e.Path+"/"+path)
			}
		} else if e.Mode != Submodule && (c.unsound[e.ID] || !c.Has(e.ID)) {
			if _, err := c.Blob(e.ID); err != nil { // another copy may be sound
				lost = append(lost, e.Path)
			}
		}
	}
	c.lost[id] = lost
	return lost
}
