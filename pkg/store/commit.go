package store

import (
	"fmt"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	gitobject "github.com/go-git/go-git/v5/plumbing/object"

	"github.com/gild-corpus/gild/pkg/problem"
)

// Signature says who did something, and when.
type Signature struct {
	Name, Email string
	When        time.Time
}

// encode spells a signature out, since derived commit ids must not depend on a library's layout.
func (s Signature) encode() string {
	clean := strings.NewReplacer("<", "", ">", "", "\n", " ", "\x00", "").Replace
	return fmt.Sprintf("%s <%s> %d %s", strings.TrimSpace(clean(s.Name)), clean(s.Email), max(s.When.Unix(), 0),
		s.When.Format("-0700"))
}

// Commit is a version. One that was read is shared, and is not changed.
type Commit struct {
	ID, Tree          ID
	Parents           []ID
	Author, Committer Signature
	Message           string
}

// Subject returns the first line of the message.
func (c *Commit) Subject() string {
	subject, _, _ := strings.Cut(strings.TrimSpace(c.Message), "\n")
	return subject
}

func (c *Commit) encode() object {
	data := fmt.Appendf(nil, "tree %s\n", c.Tree)
	for _, parent := range c.Parents {
		data = fmt.Appendf(data, "parent %s\n", parent)
	}
	return object{commitKind, fmt.Appendf(data, "author %s\ncommitter %s\n\n%s", c.Author.encode(),
		c.Committer.encode(), messageBody(c.Message))}
}

// Hash returns the id that c has when it is stored.
func (c *Commit) Hash() ID { return c.encode().id() }

func messageBody(message string) string {
	return strings.TrimRight(strings.ReplaceAll(message, "\x00", ""), "\n") + "\n"
}

func (o object) forGoGit() plumbing.EncodedObject {
	encoded := &plumbing.MemoryObject{}
	encoded.SetType(plumbing.ObjectType(o.kind))
	_, _ = encoded.Write(o.data) // memory takes all
	return encoded
}

func signatureOf(s gitobject.Signature) Signature { return Signature{s.Name, s.Email, s.When} }

// Commit reads a commit. In a shallow clone, the oldest ones have no parents.
func (s *Store) Commit(id ID) (*Commit, error) {
	if cached, ok := s.history.commits.Load(id); ok {
		c, _ := cached.(*Commit)
		return c, nil
	}
	data, err := s.readKind(id, commitKind)
	if err != nil {
		return nil, err
	}
	var decoded gitobject.Commit
	if err := decoded.Decode(object{commitKind, data}.forGoGit()); err != nil {
		return nil, problem.New("%w: commit %s: %w", ErrDamaged, id, err).Hint("get it from another clone")
	}
	c := &Commit{id, ID(decoded.TreeHash), nil, signatureOf(decoded.Author), signatureOf(decoded.Committer),
		decoded.Message}
	if !s.isShallow(id) {
		for _, parent := range decoded.ParentHashes {
			c.Parents = append(c.Parents, ID(parent))
		}
	}
	s.history.commits.Store(id, c)
	return c, nil
}

// TreeOf returns the tree of a commit; that of the zero ID is empty.
func (s *Store) TreeOf(commit ID) (ID, error) {
	if commit.IsZero() {
		return ID{}, nil
	}
	c, err := s.Commit(commit)
	if err != nil {
		return ID{}, err
	}
	return c.Tree, nil
}

// Annotation is what an annotated tag says about a commit.
type Annotation struct {
	Name    string
	Target  ID
	Tagger  Signature
	Message string
}

func (a Annotation) encode() object {
	return object{tagKind, fmt.Appendf(nil, "object %s\ntype commit\ntag %s\ntagger %s\n\n%s", a.Target, a.Name,
		a.Tagger.encode(), messageBody(a.Message))}
}

// Peel follows annotated tags to the commit that a ref's value stands for, and
// returns the outermost annotation, if any. The ID is zero if it is no commit.
func (s *Store) Peel(id ID) (ID, *Annotation, error) {
	var outermost *Annotation
	for {
		if _, ok := s.history.commits.Load(id); ok {
			return id, outermost, nil
		}
		found, err := s.objects.read(id)
		if err != nil || found.kind == treeKind || found.kind == blobKind {
			return ID{}, nil, err
		}
		if found.kind == commitKind {
			return id, outermost, nil
		}
		var tag gitobject.Tag
		if err := tag.Decode(found.forGoGit()); err != nil {
			return ID{}, nil, problem.New("%w: tag %s: %w", ErrDamaged, id, err).Hint("get it from another clone")
		}
		id = ID(tag.Target)
		if outermost == nil {
			outermost = &Annotation{tag.Name, id, signatureOf(tag.Tagger), tag.Message}
		}
	}
}
