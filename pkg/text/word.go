package text

import (
	"unicode"
	"unicode/utf8"
)

// IsUnspaced reports whether r is of a script in which a name may touch the next word or a particle.
func IsUnspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan))
}

// IsWordCharacter reports whether r is a letter, digit or accent of a script that puts spaces between
// its words. It follows Go's Unicode tables, so it must not decide a derived version.
func IsWordCharacter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !IsUnspaced(r)
}

// CutsWord reports whether an offset lies between two characters of one word.
func (t Text) CutsWord(at int) bool { return IsWordCharacter(t.At(at)) && IsWordCharacter(t.At(at-1)) }
