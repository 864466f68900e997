package text

import (
	"net/url"
	"unicode/utf8"
)

// PercentEncode writes each byte of s for which escapes is true as %XX.
func PercentEncode(s string, escapes func(c byte) bool) string {
	const digits = "0123456789ABCDEF"
	var encoded []byte
	copied := 0
	for i := range len(s) {
		if c := s[i]; escapes(c) {
			encoded = append(append(encoded, s[copied:i]...), '%', digits[c>>4], digits[c&15])
			copied = i + 1
		}
	}
	return string(encoded) + s[copied:]
}

// PercentDecode undoes PercentEncode. It leaves a string that is not validly encoded UTF-8 as it is.
func PercentDecode(s string) string {
	if decoded, err := url.PathUnescape(s); err == nil && utf8.ValidString(decoded) {
		return decoded
	}
	return s
}
