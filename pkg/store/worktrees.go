package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gild-corpus/gild/pkg/problem"
)

// gitDirs returns the folder with HEAD and the index of each working tree, the main one first.
func (s *Store) gitDirs() []string {
	dirs := []string{s.commonDir}
	linked, _ := os.ReadDir(filepath.Join(s.commonDir, "worktrees")) // most repositories have none
	for _, entry := range linked {
		dirs = append(dirs, filepath.Join(s.commonDir, "worktrees", entry.Name()))
	}
	return dirs
}

// checkNotHeld refuses to check out, move or delete a branch that another working tree is on.
func (s *Store) checkNotHeld(op *Operation) error {
	dirs := s.gitDirs()
	if len(dirs) == 1 {
		return nil
	}
	own, err := s.rawRef("HEAD")
	if err != nil {
		return err
	}
	for _, dir := range dirs {
		head, err := refHome(dir).read("HEAD")
		if err != nil {
			return err
		}
		branch, onBranch := strings.CutPrefix(head, "ref: ")
		if !onBranch || s.root != "" && head == own || dir == s.commonDir && s.Config("core.bare") == "true" {
			continue
		}
		for _, r := range op.allRefs() {
			if r.Name == branch || r.New == head {
				return problem.New("%s is checked out in the worktree %s", strings.TrimPrefix(branch, BranchPrefix),
					worktreeOf(dir)).
					Hint("nothing has changed; work there, or use another branch; if it is gone, run `git worktree prune`")
			}
		}
	}
	return nil
}

func worktreeOf(gitDir string) string {
	if link, err := os.ReadFile(filepath.Join(gitDir, "gitdir")); err == nil {
		return filepath.Dir(within(gitDir, string(link)))
	}
	return filepath.Dir(gitDir)
}

// GitMark says how far plain git has got in setting HEAD, from its log, to which gild adds nothing.
type GitMark struct {
	Entries int `json:"entries"`
	// Last is a hash of the last entry.
	Last string `json:"last,omitempty"`
}

// GitMark returns the mark of now.
func (s *Store) GitMark() GitMark {
	log, _ := os.ReadFile(filepath.Join(s.gitDir, "logs", "HEAD")) // there is none until git writes
	var mark GitMark
	if last := log[bytes.LastIndexByte(bytes.TrimSpace(log), '\n')+1:]; len(last) > 0 {
		mark = GitMark{bytes.Count(log, []byte("\n")), fmt.Sprint(BlobID(last))}
	}
	return mark
}

// After reports whether git has reset, checked out or committed since an earlier mark. Its gc only removes entries.
func (m GitMark) After(earlier GitMark) bool {
	return m.Entries > earlier.Entries || m.Last != earlier.Last && m.Entries > 0
}
