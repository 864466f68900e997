package kb

import "slices"

// Outcome says what has become of an entity.
type Outcome int

// The outcomes.
const (
	// Uncovered is an entity that was never looked up.
	Uncovered Outcome = iota
	// Stays is an entity that needs no change.
	Stays
	// Moved is an entity that is now Answer.To.
	Moved
	// Gone is an entity that was deleted, or has no counterpart.
	Gone
	// Split is an entity that has become Answer.Parts.
	Split
	// Absorbed is an entity that has become a part of Answer.To.
	Absorbed
	// Ambiguous is an entity that leads to several, Answer.Candidates.
	Ambiguous
	// Cycle is an entity whose chain, Answer.Candidates, comes back on itself or is longer than MaxChain.
	Cycle
)

// maxChain is the most steps that are followed from an entity.
const maxChain = 32

// Answer is what a mapping says about an entity, with all chains followed.
type Answer struct {
	Outcome Outcome
	// To is where the chain ends; for an entity that stays, the entity itself.
	To         string
	Parts      []Row
	Candidates []string
	// Disambiguation is set if To is a page that lists entities.
	Disambiguation bool

	consulted []string
}

// Resolve is Migrate, or Follow if there is no namespace.
func (m *Mapping) Resolve(entity string, to Namespace) Answer {
	if to == "" {
		return m.Follow(entity)
	}
	return m.Migrate(entity, to)
}

// walk is one look through a mapping. It notes what it asked for, covered or not.
type walk struct {
	mapping   *Mapping
	consulted []string
}

func (w *walk) rows(entity string) []Row {
	w.consulted = append(w.consulted, entity)
	return w.mapping.Of(entity)
}

func having(rows []Row, relations ...Relation) []Row {
	var found []Row
	for _, row := range rows {
		if slices.Contains(relations, row.Relation) {
			found = append(found, row)
		}
	}
	return found
}

// targets returns the distinct entities that rows lead to, apart from their own.
func targets(rows []Row) []string {
	var found []string
	seen := map[string]bool{}
	for _, row := range rows {
		if key := Key(row.To); !seen[key] && key != Key(row.From) {
			found, seen[key] = append(found, row.To), true
		}
	}
	return found
}

// chase follows the one step that next finds at each entity, until there is none.
func (w *walk) chase(entity string, next func([]Row) []Row) Answer {
	chain := []string{entity}
	for {
		at := chain[len(chain)-1]
		steps := targets(next(w.rows(at)))
		switch {
		case len(steps) == 0 && len(chain) == 1:
			return Answer{Outcome: Stays, To: at}
		case len(steps) == 0:
			return Answer{Outcome: Moved, To: at}
		case len(steps) > 1:
			return Answer{Outcome: Ambiguous, Candidates: steps}
		case len(chain) > maxChain || slices.ContainsFunc(chain, func(e string) bool { return Key(e) == Key(steps[0]) }):
			return Answer{Outcome: Cycle, Candidates: append(chain, steps[0])}
		}
		chain = append(chain, steps[0])
	}
}

func renames(rows []Row) []Row { return having(rows, Redirect, Same) }

// Follow says what has become of an entity in a later state of its knowledge base.
func (m *Mapping) Follow(entity string) Answer {
	w := &walk{mapping: m}
	var a Answer
	if w.rows(entity) != nil {
		a = w.follow(entity)
	}
	a.consulted = w.consulted
	return a
}

func (w *walk) follow(entity string) Answer {
	a := w.chase(entity, renames)
	if a.Outcome != Stays && a.Outcome != Moved {
		return a
	}
	rows := w.rows(a.To)
	if regrouped, ok := w.regroup(rows); ok {
		return regrouped
	}
	if len(having(rows, Deleted)) > 0 {
		a.Outcome = Gone
	}
	a.Disambiguation = len(having(rows, Disambiguation)) > 0
	return a
}

// regroup reads the rows that make an entity finer or coarser.
func (w *walk) regroup(rows []Row) (Answer, bool) {
	if parts := having(rows, Finer); len(parts) > 0 {
		for i, part := range parts {
			if end := w.chase(part.To, renames); end.Outcome == Moved {
				parts[i].To = end.To
				if part.Words == "" {
					parts[i].Words = Title(part.To)
				}
			}
		}
		return Answer{Outcome: Split, Parts: parts}, true
	}
	wholes := targets(having(rows, Coarser))
	if len(wholes) == 0 {
		return Answer{}, false
	}
	a := w.converge(wholes, renames)
	if a.Outcome == Moved {
		a.Outcome = Absorbed
	}
	return a, true
}

// converge chases several entities, and answers Moved if they all end at one.
func (w *walk) converge(entities []string, next func([]Row) []Row) Answer {
	var ends []Row
	for _, entity := range entities {
		end := w.chase(entity, next)
		if end.Outcome != Stays && end.Outcome != Moved {
			return end
		}
		ends = append(ends, Row{To: end.To})
	}
	if distinct := targets(ends); len(distinct) > 1 {
		return Answer{Outcome: Ambiguous, Candidates: distinct}
	}
	return Answer{Outcome: Moved, To: ends[0].To}
}

// Migrate says which entity of another knowledge base an entity is. It takes
// the counterparts that are the fewest steps away, and follows their redirects.
func (m *Mapping) Migrate(entity string, to Namespace) Answer {
	w := &walk{mapping: m}
	var a Answer
	switch {
	case to.Holds(entity):
		a = w.converge([]string{entity}, to.renames)
	case w.rows(entity) != nil:
		a = w.migrate(entity, to)
	}
	if a.Outcome == Moved || a.Outcome == Absorbed {
		a.To = to.Spell(a.To)
		if a.To == entity {
			a.Outcome = Stays
		}
	}
	for i := range a.Parts {
		a.Parts[i].To = to.Spell(a.Parts[i].To)
	}
	a.consulted = w.consulted
	if a.Outcome == Gone && IsNIL(entity) {
		a.Outcome, a.To = Stays, entity
	}
	return a
}

// into returns the rows that lead into n.
func (n Namespace) into(rows []Row) []Row {
	return slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return !n.Holds(row.To) })
}

func (n Namespace) renames(rows []Row) []Row { return n.into(renames(rows)) }

func (w *walk) migrate(entity string, to Namespace) Answer {
	start := w.chase(entity, func(rows []Row) []Row {
		if len(to.renames(rows)) > 0 {
			return nil
		}
		return having(rows, Redirect)
	})
	if start.Outcome != Stays && start.Outcome != Moved {
		return start
	}
	seen := map[string]bool{Key(start.To): true}
	for level, steps := []string{start.To}, 0; len(level) > 0; steps++ {
		if steps == maxChain {
			return Answer{Outcome: Cycle, Candidates: []string{entity, level[0]}}
		}
		var rows []Row
		for _, at := range level {
			if w.rows(at) == nil {
				for _, other := range level {
					w.rows(other)
				}
				return Answer{Outcome: Uncovered}
			}
			rows = append(rows, w.mapping.Of(at)...)
		}
		if found := targets(to.renames(rows)); len(found) > 0 {
			return w.converge(found, to.renames)
		}
		level = slices.DeleteFunc(targets(renames(rows)), func(e string) bool { return seen[Key(e)] })
		for _, e := range level {
			seen[Key(e)] = true
		}
	}
	if a, ok := w.regroup(to.into(w.rows(start.To))); ok {
		return a
	}
	return Answer{Outcome: Gone, To: start.To}
}
