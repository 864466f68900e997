// Package edit changes mentions and texts in the ways that people ask for: by
// choosing mentions, by marking up a text, and by a table of fixes.
package edit
