package web

import (
	"container/list"
	"sync"
)

// cache keeps the values that were used last. Callers that ask for one key at
// one time share the work, and an error is not kept.
type cache[T any] struct {
	mu     sync.Mutex
	size   int
	recent list.List // of *cached[T], the latest first
	byKey  map[string]*list.Element
}

type cached[T any] struct {
	key   string
	value func() (T, error)
}

func newCache[T any](size int) *cache[T] {
	return &cache[T]{size: size, byKey: map[string]*list.Element{}}
}

func (c *cache[T]) get(key string, compute func() (T, error)) (T, error) {
	c.mu.Lock()
	element := c.byKey[key]
	if element == nil {
		element = c.recent.PushFront(&cached[T]{key, sync.OnceValues(compute)})
		c.byKey[key] = element
	}
	c.recent.MoveToFront(element)
	if c.recent.Len() > c.size {
		c.forget(c.recent.Back())
	}
	c.mu.Unlock()
	value, err := element.Value.(*cached[T]).value()
	if err != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.forget(element)
	}
	return value, err
}

func (c *cache[T]) forget(element *list.Element) {
	if key := element.Value.(*cached[T]).key; c.byKey[key] == element {
		delete(c.byKey, key)
		c.recent.Remove(element)
	}
}

// remembered returns a fact from the browser's cache. The key holds all the ids that it depends on.
func remembered[T any](b *browser, key string, compute func() (T, error)) (T, error) {
	fact, err := b.facts.get(key, func() (any, error) { return compute() })
	value, _ := fact.(T)
	return value, err
}
