package corpus

import (
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/zeebo/blake3"

	"github.com/gild-corpus/gild/pkg/rdf"
	"github.com/gild-corpus/gild/pkg/text"
)

const (
	mintedDocuments = rdf.Gild + "doc/"
	bareIDs         = rdf.DefaultBase
	bareTypes       = rdf.Gild + "type/"
)

// escape percent-encodes what cannot stand in one part of an IRI's path.
func escape(s string) string {
	return text.PercentEncode(s, func(c byte) bool { return needsEscape[c] })
}

var needsEscape = func() (table [256]bool) {
	for c := range table {
		table[c] = c <= ' ' || c == 0x7F || strings.IndexByte("<>\"{}|^`\\%#?/[]", byte(c)) >= 0
	}
	return table
}()

// numerals is all numbers of four digits, one after the other.
var numerals = sync.OnceValue(func() string {
	all := make([]byte, 0, 40_000)
	for n := range 10_000 {
		all = append(all, '0'+byte(n/1000), '0'+byte(n/100%10), '0'+byte(n/10%10), '0'+byte(n%10))
	}
	return string(all)
})

// numeral is strconv.Itoa, with no allocation for most offsets.
func numeral(n int) string {
	if n < 100 || n >= 10_000 {
		return strconv.Itoa(n)
	}
	return strings.TrimPrefix(numerals()[4*n:4*n+4], "0")
}

// refTerm gives a link or type as an RDF term. One with no scheme goes into the namespace.
func refTerm(ref, namespace string) rdf.Term {
	if label, ok := strings.CutPrefix(ref, "_:"); ok {
		return rdf.Blank(label)
	}
	if rdf.IsAbsolute(ref) {
		return rdf.IRI(ref)
	}
	return rdf.IRI(namespace + escape(ref))
}

// termRef is the inverse of refTerm.
func termRef(t rdf.Term, namespace string) string {
	if t.IsBlank() {
		return "_:" + t.Value
	}
	if rest, ok := strings.CutPrefix(t.Value, namespace); ok {
		if bare := text.PercentDecode(rest); bare != "" && refTerm(bare, namespace) == t {
			return bare
		}
	}
	return t.Value
}

var offsetsPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[#,&;]char=(\d+),(\d*)|#offset_(\d+)_(\d+)|#(\d+),(\d+)|#hash_\d+_\d+_)`)
})

// Fragment is an IRI taken apart around the offsets that NIF puts into it.
type Fragment struct {
	// Stem is the IRI up to its offsets, or all of it if it has none.
	Stem string
	// Span is what the IRI states; End is -1 in "#char=0,".
	Span Span
	// HasOffsets is false for an IRI that states no span.
	HasOffsets bool

	lead, separator string // "#char=" and ",", or "#offset_" and "_"
}

// ParseFragment takes an IRI apart.
func ParseFragment(iri string) Fragment {
	hash := strings.LastIndexByte(iri, '#')
	if hash < 0 {
		return Fragment{Stem: iri}
	}
	if rest, ok := strings.CutPrefix(iri[hash:], "#char="); ok {
		if begin, end, ok := strings.Cut(rest, ","); ok {
			b, beginOK := parseIndex(begin)
			if e, endOK := parseIndex(end); beginOK && endOK {
				return Fragment{iri[:hash], Span{Begin: b, End: e}, true, "#char=", ","}
			}
		}
	}
	at := max(hash, strings.LastIndex(iri, "char=")-1)
	m := offsetsPattern().FindStringSubmatch(iri[at:])
	if m == nil {
		return Fragment{Stem: iri}
	}
	f := Fragment{Stem: iri[:at]}
	for i, scheme := range [][2]string{{iri[at:at+1] + "char=", ","}, {"#offset_", "_"}, {"#", ","}} {
		if begin, ok := parseIndex(m[1+2*i]); ok {
			f.HasOffsets, f.lead, f.separator, f.Span = true, scheme[0], scheme[1], Span{Begin: begin, End: -1}
			if end, ok := parseIndex(m[2+2*i]); ok {
				f.Span.End = end
			}
		}
	}
	return f
}

// At returns the IRI of a span under the same stem, in the same scheme if there is one.
func (f Fragment) At(s Span) string {
	if !f.HasOffsets {
		f.lead, f.separator = "#char=", ","
		if strings.Contains(f.Stem, "#") {
			f.lead = ",char="
		}
	}
	return f.Stem + f.lead + numeral(s.Begin) + f.separator + numeral(s.End)
}

func parseIndex(s string) (int, bool) {
	n, err := strconv.ParseInt(s, 10, 32)
	return int(n), err == nil
}

// maxIDLength keeps an id that comes from a long URL fit to type.
const maxIDLength = 64

// IDOf returns the id that an IRI suggests: its last part, without offsets. It may be "".
func IDOf(iri string) string {
	stem := ParseFragment(iri).Stem
	if id, ok := strings.CutPrefix(stem, mintedDocuments); ok {
		return text.PercentDecode(id)
	}
	path, fragment, _ := strings.Cut(stem, "#")
	id := path[strings.LastIndexByte(path, '/')+1:]
	if id == path {
		id = path[strings.LastIndexByte(path, ':')+1:]
	}
	if strings.Contains(fragment, "=") { // "#sentence=3" names a part of the page
		id, _, _ = strings.Cut(id, "?")
		id += "-" + fragment
	} else if fragment != "" {
		id = fragment
	}
	t := text.New(text.PercentDecode(id))
	return t.Slice(Span{Begin: t.Len() - maxIDLength, End: t.Len()})
}

// IDsOf gives each IRI an id of its own. Ids that are empty or collide get a
// suffix from a hash of the whole IRI.
func IDsOf(iris []string) []string {
	ids, uses := make([]string, len(iris)), make(map[string]int, len(iris))
	for i, iri := range iris {
		ids[i] = IDOf(iri)
		uses[ids[i]]++
	}
	for i, id := range ids {
		if id == "" {
			ids[i] = "doc-" + ShortHash(iris[i])
		} else if uses[id] > 1 {
			ids[i] = id + "-" + ShortHash(iris[i])
		}
	}
	return ids
}

// ShortHash returns twelve hexadecimal digits of the BLAKE3 hash of s.
func ShortHash(s string) string {
	sum := blake3.Sum256([]byte(s))
	return hex.EncodeToString(sum[:6])
}
