package lint

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

type object = map[string]any

// SARIF returns the report as a SARIF 2.1.0 log, ready to be encoded as JSON.
// prefix is taken off each file's name, so that those of a version become paths in its tree.
func (r *Report) SARIF(toolVersion, prefix string) any {
	rules := Rules()
	described := make([]object, len(rules))
	for i, rule := range rules {
		configuration := object{"level": rule.Severity}
		if rule.Severity == Off {
			configuration = object{"level": Warning, "enabled": false}
		}
		described[i] = object{
			"id": rule.Name, "shortDescription": object{"text": rule.Summary},
			"defaultConfiguration": configuration, "properties": object{"tags": []Group{rule.Group}},
		}
	}
	results := make([]object, len(r.Findings))
	for i, f := range r.Findings {
		results[i] = object{
			"ruleId": f.Rule, "ruleIndex": slices.IndexFunc(rules, func(rule Rule) bool { return rule.Name == f.Rule }),
			"level": f.Severity, "message": object{"text": f.sarifText()},
			"locations": []object{f.sarifLocation(prefix)}, "partialFingerprints": object{"gildFinding/v1": f.ID},
		}
	}
	notes := make([]object, len(r.Skipped))
	for i, skip := range r.Skipped {
		notes[i] = object{"level": "note", "message": object{"text": skip.Rule + " did not run: " + skip.Reason},
			"associatedRule": object{"id": skip.Rule}}
	}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "gild", "version": toolVersion, "rules": described}},
			"invocations": []object{{"executionSuccessful": true, "toolConfigurationNotifications": notes}},
			"results":     results,
		}},
	}
}

func (f Finding) sarifText() string {
	message := f.Message
	if f.Sentence != nil {
		message += "\n" + f.Name().String() + " " + f.Span.String() + ": " + f.Sentence.Before + "«" +
			f.Sentence.Words + "»" + f.Sentence.After
	}
	if f.Fix != nil {
		message += "\nFix: " + f.Fix.Description
	}
	// In a SARIF message, brackets make a link and braces a placeholder.
	return strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace(message)
}

func (f Finding) sarifLocation(prefix string) object {
	location := object{}
	if f.File != "" {
		uri := url.URL{Path: filepath.ToSlash(filepath.Clean(strings.TrimPrefix(f.File, prefix)))}
		if filepath.IsAbs(f.File) {
			uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
		}
		location["physicalLocation"] = object{"artifactLocation": object{"uri": uri.String()},
			"region": object{"startLine": max(1, f.Line)}}
	}
	if f.Document != "" {
		location["logicalLocations"] = []object{{"name": f.Document, "fullyQualifiedName": f.Name().String(),
			"kind": "resource"}}
	}
	return location
}
