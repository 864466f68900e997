package publish

import (
	"encoding/json"
	"fmt"
	"html"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/internal/httpclient"
)

// revised returns the body that brings a draft up to date, given gild's last description, if that is known, and
// its next. It is a three-way merge, in which only what gild changes is changed. Access stays as the host has it.
func (r *record) revised(last, next json.RawMessage) (object, error) {
	var was, now object
	err := json.Unmarshal(next, &now)
	if err == nil && last != nil {
		err = json.Unmarshal(last, &was)
	}
	if err != nil {
		return nil, err
	}
	if r.Access == nil {
		return nil, httpclient.Passing("the host does not say who may read the draft %s", r.ID)
	}
	if r.text("version") == "" { // a new version, whose date the host may have set
		delete(was, "publication_date")
	}
	merged := bare(r.Metadata).(object)
	for field, value := range now {
		list, isList := value.([]any)
		held, _ := merged[field].([]any)
		before, _ := was[field].([]any)
		switch {
		case merged[field] == nil, was == nil && (!isList || field == "creators" || field == "rights"):
			merged[field] = value
		case field == "description":
			merged[field] = mergeDescription(r.text(field), fmt.Sprint(was[field]), fmt.Sprint(value))
		case field == "title":
			merged[field] = mergeTitle(r.text(field), fmt.Sprint(was[field]), fmt.Sprint(value))
		case isList:
			merged[field] = mergeList(held, before, list)
		case !reflect.DeepEqual(was[field], value):
			merged[field] = value
		}
	}
	files := object{"enabled": true}
	if r.Files.Preview != "" {
		files["default_preview"] = r.Files.Preview
	}
	return object{"access": r.Access, "files": files, "metadata": merged, "custom_fields": bare(r.Custom)}, nil
}

// bare copies a value, with each term of a vocabulary reduced to its id: the host does not take back all that it shows.
func bare(value any) any {
	switch v := value.(type) {
	case object:
		if v["id"] != nil {
			return object{"id": v["id"]}
		}
		copied := object{}
		for key, item := range v {
			copied[key] = bare(item)
		}
		return copied
	case []any:
		copied := make([]any, len(v))
		for i, item := range v {
			copied[i] = bare(item)
		}
		return copied
	}
	return value
}

// mergeList applies gild's changes, from was to now, to the list that the host holds.
func mergeList(held, was, now []any) []any {
	if reflect.DeepEqual(was, now) {
		return held
	}
	find := func(list []any, item any) int {
		return slices.IndexFunc(list, func(other any) bool { return keyOf(other) == keyOf(item) })
	}
	merged := []any{}
	for _, item := range now {
		before, there := find(was, item), find(held, item)
		switch {
		case before < 0 && there < 0, before >= 0 && !reflect.DeepEqual(was[before], item):
			merged = append(merged, item)
		case there >= 0:
			merged = append(merged, held[there])
		}
	}
	for _, item := range held {
		if find(was, item) < 0 && find(now, item) < 0 {
			merged = append(merged, item)
		}
	}
	return merged
}

// keyOf tells the items of a list apart, whatever the host or the owner has added to them.
func keyOf(item any) string {
	o, isObject := item.(object)
	who, isCredit := o["person_or_org"].(object)
	switch {
	case !isObject: // a paragraph, whose markup the host may have rewritten
		words := regexp.MustCompile(`<[^>]*>`).ReplaceAllString(fmt.Sprint(item), "")
		return strings.Join(strings.Fields(html.UnescapeString(words)), " ")
	case isCredit && who["family_name"] != nil:
		return fmt.Sprint(who["family_name"], ", ", who["given_name"])
	case isCredit:
		return fmt.Sprint(who["name"])
	}
	return strings.ToLower(fmt.Sprint(o["id"], o["subject"], o["identifier"], o["relation_type"], o["title"]))
}

// mergeTitle keeps the owner's title while the corpus keeps its name, and renews gild's note at its end.
func mergeTitle(held, was, now string) string {
	note := regexp.MustCompile(` \((derived version .*|\d+ versions, .*|without the text)\)$`)
	switch {
	case was == now:
		return held
	case note.ReplaceAllString(was, "") != note.ReplaceAllString(now, ""):
		return now
	}
	return note.ReplaceAllString(held, "") + note.FindString(now)
}

// mergeDescription merges by paragraph. What is said of one version is always gild's to say.
func mergeDescription(held, was, now string) string {
	split := func(description string) (general []any, ofVersion string) {
		for paragraph := range strings.SplitAfterSeq(description, "</p>") {
			if regexp.MustCompile(fingerprintLabel + `[0-9a-f]{64}`).MatchString(keyOf(paragraph)) {
				ofVersion += paragraph
			} else if strings.TrimSpace(paragraph) != "" {
				general = append(general, paragraph)
			}
		}
		return general, ofVersion
	}
	if was == now {
		return held
	}
	theirs, _ := split(held)
	before, _ := split(was)
	after, ofVersion := split(now)
	return fmt.Sprint(mergeList(theirs, before, after)...) + ofVersion
}
