package problem

// Drop forgets the warnings of some kinds, for a caller that reports the same faults in another way.
func (w *Warnings) Drop(kinds ...string) {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, kind := range kinds {
		delete(w.groups, kind)
	}
}
