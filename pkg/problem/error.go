// Package problem describes what is wrong with an input in the way that gild
// reports it: the place, the cause and the next step.
package problem

import (
	"errors"
	"fmt"
	"strconv"
)

// Place is a position in an input. Parts that are not known are zero.
type Place struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// String gives the place as file:line:column, which editors can open.
func (p Place) String() string {
	s := p.File
	if p.Line > 0 {
		s += ":" + strconv.Itoa(p.Line)
		if p.Column > 0 {
			s += ":" + strconv.Itoa(p.Column)
		}
	}
	return s
}

// Error is a failure that the user can act on.
type Error struct {
	Place Place
	Cause error
	// Next says what to do about it.
	Next string
}

// New makes an Error from a format as fmt.Errorf takes it.
func New(format string, args ...any) *Error {
	return &Error{Cause: fmt.Errorf(format, args...)}
}

// At makes an Error that names a place.
func At(place Place, format string, args ...any) *Error {
	return &Error{Place: place, Cause: fmt.Errorf(format, args...)}
}

// Hint sets the next step and returns e.
func (e *Error) Hint(format string, args ...any) *Error {
	e.Next = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string {
	if place := e.Place.String(); place != "" {
		return place + ": " + e.Cause.Error()
	}
	return e.Cause.Error()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

// HintOf returns the outermost next step in err's chain, or "".
func HintOf(err error) string {
	var e *Error
	for errors.As(err, &e) {
		if e.Next != "" {
			return e.Next
		}
		err = e.Cause
	}
	return ""
}
