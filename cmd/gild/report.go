package main

import "github.com/gild-corpus/gild/pkg/source"

// report prints a result: as JSON under --json, and else by calling text.
func (e *env) report(result any, plain func()) error {
	e.printWarnings()
	if !e.cli.Bool("json") {
		plain()
		return nil
	}
	if e.withholds() {
		result = source.Pass(e.gate, result)
	}
	return e.PrintJSON(result)
}

// printWarnings prints the warnings so far, once.
func (e *env) printWarnings() { e.PrintGroups(e.warnings.Take()) }
