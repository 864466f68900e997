package metadata

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gild-corpus/gild/pkg/problem"
)

// Role is what a split is for.
type Role string

// The roles. An Unused split is neither trained nor scored on, and gets no noise.
const (
	Train   Role = "train"
	Dev     Role = "dev"
	Test    Role = "test"
	Unused  Role = "unused"
	Unclear Role = "unclear"
)

// SplitRole is a split with its role.
type SplitRole struct {
	Split string `json:"split"`
	Role  Role   `json:"role"`
}

// Roles lists the splits of a corpus.
type Roles []SplitRole

// Roles gives each split the role that split_roles states, or else the one that its name shows.
func (f *File) Roles(splits []string) Roles {
	stated, _ := f.Get(SplitRoles).(Map)
	named := make(Roles, len(splits))
	for i, split := range splits {
		named[i] = SplitRole{split, roleInName(split)}
		if value := stated.Get(split); isRole(value) {
			named[i].Role = Role(Text(value))
		}
	}
	roles := slices.Clone(named)
	for i, r := range named {
		if r.Role == "" {
			roles[i].Role = named.remainingRole(r.Split)
		}
	}
	return roles
}

// roleInName is "" for a name that shows none. CoNLL's testa is for validation.
func roleInName(split string) Role {
	var found Role
	for _, word := range strings.FieldsFunc(strings.ToLower(split), func(r rune) bool { return !unicode.IsLetter(r) }) {
		var role Role
		switch {
		case word == "devtest":
			return Unclear
		case word == "testa", strings.HasPrefix(word, "dev"), strings.HasPrefix(word, "val"):
			role = Dev
		case strings.HasPrefix(word, "test"), word == "heldout", word == "holdout":
			role = Test
		case strings.HasPrefix(word, "train"):
			role = Train
		default:
			continue
		}
		if found != "" && found != role {
			return Unclear
		}
		found = role
	}
	return found
}

// remainingRole gives a split whose name shows no role the one that no other split has.
func (r Roles) remainingRole(split string) Role {
	candidates := []Role{Train}
	if strings.HasPrefix(strings.ToLower(split), "eval") {
		candidates = []Role{Test, Dev}
	}
	for _, role := range candidates {
		if len(r.With(role)) == 0 {
			return role
		}
	}
	return Unclear
}

// With returns the splits that have one of some roles.
func (r Roles) With(roles ...Role) []string {
	var splits []string
	for _, s := range r {
		if slices.Contains(roles, s.Role) {
			splits = append(splits, s.Split)
		}
	}
	return splits
}

// Check refuses roles that are unclear.
func (r Roles) Check() error {
	unclear := r.With(Unclear)
	if len(unclear) == 0 {
		return nil
	}
	return problem.New("it is not clear what the split %s is for", strings.Join(unclear, ", ")).
		Hint("say so with `gild meta %s '{%s: test}'`; the roles are train, dev, test and unused", SplitRoles, unclear[0])
}

// String gives "train: train; dev: eval; test: test_1, test_2".
func (r Roles) String() string {
	var parts []string
	for _, role := range []Role{Train, Dev, Test, Unused, Unclear} {
		if splits := r.With(role); len(splits) > 0 {
			parts = append(parts, string(role)+": "+strings.Join(splits, ", "))
		}
	}
	return strings.Join(parts, "; ")
}

func isRole(v any) bool { return slices.Contains([]Role{Train, Dev, Test, Unused}, Role(Text(v))) }

func isRoles(v any) bool {
	m, ok := v.(Map)
	return ok && !slices.ContainsFunc(m, func(f Field) bool { return !isRole(f.Value) })
}
