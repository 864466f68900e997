package text

import "strings"

// IsPronoun reports whether words are an English personal or relative pronoun. In capitals, US and IT are names.
func IsPronoun(words string) bool {
	if len(words) > len("themselves") || len(words) > 1 && words[1] < 'a' {
		return false
	}
	switch strings.ToLower(words) {
	case "i", "me", "my", "mine", "myself", "you", "your", "yours", "yourself", "he", "him", "his", "himself", "she",
		"her", "hers", "herself",
		"it", "its", "itself", "we", "us", "our", "ours", "ourselves", "they", "them", "their", "theirs", "themselves",
		"who", "whom", "whose", "which":
		return true
	}
	return false
}
