package cite

import (
	"cmp"
	"strings"
	"testing"

	"github.com/gild-corpus/gild/pkg/metadata"
)

func metaOf(t *testing.T, content string) *metadata.File {
	meta, err := metadata.Parse(metadata.Name, []byte(content))
	if err != nil {
		t.Fatal(err)
	}
	return meta
}

func TestLicenceSpellings(t *testing.T) {
	for written, want := range map[string]string{
		"CC0": "CC0-1.0", "cc by 4.0": "CC-BY-4.0",
		"https://creativecommons.org/licenses/by-nc-sa/4.0/deed.de": "CC-BY-NC-SA-4.0",
		"http://creativecommons.org/publicdomain/zero/1.0/":         "CC0-1.0", "Apache License, Version 2.0": "Apache-2.0",
		"Creative Commons Attribution-ShareAlike 4.0 International": "CC-BY-SA-4.0", "CC-BY": "?",
		"https://creativecommons.org/licenses/by/3.0/de/": "?", "Research and teaching only": "?",
		"MIT OR CC0": "MIT CC0-1.0", "[CC-BY-4.0, Ask us]": "CC-BY-4.0 ?", "GPL-3.0-or-later": "GPL-3.0-or-later",
	} {
		var ids []string
		for _, l := range CitationOf(metaOf(t, "license: "+written), "").Licenses() {
			ids = append(ids, cmp.Or(l.ID, "?"))
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("%s is %s, want %s", written, got, want)
		}
	}
}

func TestCreatorsThatAreRefused(t *testing.T) {
	for written, refused := range map[string]bool{
		"Röder, Michael": true, "van Erp, M. G.": true, "[Röder, Michael]": true, "Ana Roe and Bo Lind": true,
		"Ana Roe; Bo Lind": true, `["Röder, Michael"]`: false, "Ana Roe, Bo Lind": false, "Tide Lab, AKSW": false,
		"Institute for Speech and Language": false, "Demo": false, "[{name: Tilo, type: robot}]": true,
		"[{name: Ana Roe, orcid: 0000-0002-1825-0098}]": true, "[{name: Ana Roe, orcid: 0000-0002-1825-009}]": true,
		"[{name: Ana Roe, orcid: 'https://orcid.org/0000-0002-1694-233x/'}]": false,
	} {
		meta := metaOf(t, "creator: "+written)
		if reasons := append(AmbiguousCreators(meta), CreatorFaults(meta)...); len(reasons) > 0 != refused {
			t.Errorf("%s: %q", written, reasons)
		}
	}
}
