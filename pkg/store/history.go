package store

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// history caches what is known about commits.
type history struct {
	commits     sync.Map // ID to *Commit
	readShallow sync.Once
	shallow     []byte
}

func (s *Store) isShallow(id ID) bool {
	s.history.readShallow.Do(func() {
		s.history.shallow, _ = os.ReadFile(filepath.Join(s.commonDir, "shallow")) // most repositories have none
	})
	return len(s.history.shallow) > 0 && bytes.Contains(s.history.shallow, []byte(id.String()))
}

// Ancestors returns the commits that tips reach, the tips among them.
func (s *Store) Ancestors(tips ...ID) (map[ID]*Commit, error) {
	reached := map[ID]*Commit{}
	for queue := slices.Clone(tips); len(queue) > 0; queue = queue[1:] {
		if id := queue[0]; reached[id] == nil && !id.IsZero() {
			c, err := s.Commit(id)
			if err != nil {
				return nil, err
			}
			reached[id], queue = c, append(queue, c.Parents...)
		}
	}
	return reached, nil
}

// Log returns the commits that tips reach, newest first, and each before its
// parents. Of two with one date, the one that an earlier tip reaches comes first.
func (s *Store) Log(tips ...ID) ([]*Commit, error) {
	commits, err := s.Ancestors(tips...)
	if err != nil {
		return nil, err
	}
	children := map[ID]int{}
	for _, c := range commits {
		for _, parent := range c.Parents {
			children[parent]++
		}
	}
	var ready, log []*Commit // the next to be shown is the last in ready
	push := func(c *Commit) {
		i, _ := slices.BinarySearchFunc(ready, c, func(a, b *Commit) int {
			return cmp.Or(a.Committer.When.Compare(b.Committer.When), -1)
		})
		ready, children[c.ID] = slices.Insert(ready, i, c), -1
	}
	for _, tip := range slices.Backward(tips) {
		if !tip.IsZero() && children[tip] == 0 {
			push(commits[tip])
		}
	}
	for len(ready) > 0 {
		c := ready[len(ready)-1]
		ready, log = ready[:len(ready)-1], append(log, c)
		for _, parent := range c.Parents {
			children[parent]--
			if children[parent] == 0 {
				push(commits[parent])
			}
		}
	}
	return log, nil
}

// IsAncestor reports whether descendant reaches ancestor. A commit reaches itself.
func (s *Store) IsAncestor(ancestor, descendant ID) (bool, error) {
	seen := map[ID]bool{{}: true}
	for queue := []ID{descendant}; len(queue) > 0; queue = queue[1:] {
		if id := queue[0]; id == ancestor {
			return true, nil
		} else if !seen[id] {
			c, err := s.Commit(id)
			if err != nil {
				return false, err
			}
			seen[id], queue = true, append(queue, c.Parents...)
		}
	}
	return false, nil
}

// MergeBases returns the common ancestors of a and b that no other one descends from, newest first.
func (s *Store) MergeBases(a, b ID) ([]ID, error) {
	ofA, err := s.Ancestors(a)
	if err != nil {
		return nil, err
	}
	log, err := s.Log(b)
	var bases []ID
	covered := map[ID]bool{}
	for _, c := range log {
		if ofA[c.ID] == nil {
			continue
		}
		if !covered[c.ID] {
			bases = append(bases, c.ID)
		}
		for _, parent := range c.Parents {
			covered[parent] = true
		}
	}
	return bases, err
}

// CommitsWithPrefix returns the commits whose ids start with at least four hexadecimal digits.
func (s *Store) CommitsWithPrefix(prefix string) ([]ID, error) {
	lowest, ok := ParseID(prefix + strings.Repeat("0", max(0, 40-len(prefix))))
	prefix = strings.ToLower(prefix)
	if !ok || len(prefix) < 4 {
		return nil, nil
	}
	packs, err := s.objects.listPacks(false)
	if err != nil {
		return nil, err
	}
	var candidates, commits []ID
	for _, p := range packs {
		for i := p.search(lowest); i < p.count && strings.HasPrefix(p.idAt(i).String(), prefix); i++ {
			candidates = append(candidates, p.idAt(i))
		}
	}
	for _, dir := range s.objects.dirs {
		entries, _ := os.ReadDir(filepath.Join(dir, prefix[:2])) // no folder, no objects
		for _, entry := range entries {
			if id, ok := ParseID(prefix[:2] + entry.Name()); ok && strings.HasPrefix(entry.Name(), prefix[2:]) {
				candidates = append(candidates, id)
			}
		}
	}
	for _, id := range candidates {
		commit, _, err := s.Peel(id)
		if err != nil {
			return nil, err
		}
		if !commit.IsZero() && !slices.Contains(commits, commit) {
			commits = append(commits, commit)
		}
	}
	return commits, nil
}
