package lint

import "slices"

// Group is a family of rules. Its name switches them all.
type Group string

// The groups.
const (
	Integrity     Group = "integrity"
	Style         Group = "style"
	Boundaries    Group = "boundaries"
	Consistency   Group = "consistency"
	KnowledgeBase Group = "knowledge-base"
	Grammar       Group = "grammar"
)

// Rule is one check.
type Rule struct {
	Name    string `json:"name"`
	Group   Group  `json:"group"`
	Summary string `json:"summary"`
	// Severity is the default.
	Severity Severity `json:"severity"`

	check      func(*pass)
	checkWhole func(*pass) error
	// needs returns what the run lacks for this rule, or "".
	needs func(*run) string
	// readsText marks a rule that cannot check bare offsets, and compares one that needs the index.
	readsText, compares bool
}

func (rule Rule) obstacle(r *run) string {
	if rule.needs == nil {
		return ""
	}
	return rule.needs(r)
}

// Rules returns all the rules, group by group.
func Rules() []Rule {
	return slices.Concat(integrityRules(), styleRules(), boundaryRules(), consistencyRules(), knowledgeBaseRules(),
		grammarRules())
}

func inGroup(group Group, rules ...Rule) []Rule {
	for i := range rules {
		rules[i].Group = group
	}
	return rules
}
