package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"sync"

	"github.com/gild-corpus/gild/pkg/metadata"
	"github.com/gild-corpus/gild/pkg/store"
)

// Gate decides whether the words of a text may go into what is passed on. They may not if a
// source that it has seen, or the working tree of that source's repository, has
// text_redistributable: false. The working tree counts since the key may be newer than a version.
//
// A Gate is safe for concurrent use. A nil one sees nothing and withholds nothing.
type Gate struct {
	// Allow lets the text through all the same.
	Allow bool

	mu           sync.Mutex
	banned       bool
	repositories map[string]bool
}

// GateOf returns a gate that has seen some sources.
func GateOf(allow bool, sources ...*Source) *Gate {
	g := &Gate{Allow: allow}
	for _, s := range sources {
		g.See(s)
	}
	return g
}

// See has a source count. Those that are opened with the gate among their Options are seen already.
func (g *Gate) See(s *Source) {
	if g == nil {
		return
	}
	if st := s.Base().store; st != nil {
		g.SeeRepository(st)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.banned = g.banned || !s.Meta.MayPassOnText()
}

// SeeRepository has a repository's working tree count.
func (g *Gate) SeeRepository(st *store.Store) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.repositories == nil {
		g.repositories = map[string]bool{}
	}
	g.repositories[st.Root()] = true
}

// Withholds reports whether the text must be left out.
func (g *Gate) Withholds() bool {
	if g == nil || g.Allow {
		return false
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for root := range g.repositories {
		g.banned = g.banned || bansText(filepath.Join(root, metadata.Name))
		delete(g.repositories, root)
	}
	return g.banned
}

// bansText takes a METADATA.yaml that cannot be read for one that bans it.
func bansText(name string) bool {
	data, err := os.ReadFile(name)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	meta, err := metadata.Parse(name, data)
	return err != nil || !meta.MayPassOnText()
}

// Quoter is a part of a result that holds words of a text, or a NIL's name, which is made of them.
type Quoter interface{ DropText() }

// Pass returns a result as it may be passed on. If the text is withheld, every Quoter in it
// drops its words, in place where the result points to it.
func Pass[T any](g *Gate, result T) T {
	if g.Withholds() {
		dropText(reflect.ValueOf(&result).Elem())
	}
	return result
}

// dropText goes through all that JSON would show of a value, which is addressable.
func dropText(v reflect.Value) {
	if v.CanInterface() {
		if q, ok := v.Addr().Interface().(Quoter); ok {
			q.DropText()
		}
	}
	within := func(value reflect.Value) reflect.Value { // what an interface or a map holds is changed in a copy
		copied := reflect.New(value.Type()).Elem()
		copied.Set(value)
		dropText(copied)
		return copied
	}
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			if (field.IsExported() || field.Anonymous) && field.Tag.Get("json") != "-" {
				dropText(value)
			}
		}
	case kind == reflect.Slice || kind == reflect.Array:
		for i := range v.Len() {
			dropText(v.Index(i))
		}
	case kind == reflect.Pointer && !v.IsNil():
		dropText(v.Elem())
	case kind == reflect.Interface && !v.IsNil():
		v.Set(within(v.Elem()))
	case kind == reflect.Map:
		for _, key := range v.MapKeys() {
			v.SetMapIndex(key, within(v.MapIndex(key)))
		}
	}
}
