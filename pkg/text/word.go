package text

import "unicode"

// IsWordCharacter reports whether r is a letter, digit or accent of a script
// that puts spaces between its words. Scripts from U+2E80 on are taken to put
// none. It follows Go's Unicode tables, so it must not decide a derived version.
func IsWordCharacter(r rune) bool {
	return r < 0x2E80 && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r))
}
