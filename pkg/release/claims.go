package release

import (
	"encoding/json"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gild-corpus/gild/pkg/cite"
	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/lens"
)

// The files and folders that a release has beside corpus/, METADATA.yaml and README.md.
const (
	citationFile  = cite.CFFName
	zenodoFile    = ".zenodo.json"
	sumsFile      = "B3SUMS"
	changesFile   = "CHANGES.md"
	accountFile   = ".gild-release.json"
	bundleFile    = "history.bundle"
	formatsFolder = "formats/"
	sealedFolder  = "sealed/"
	lensFolder    = "lenses/"
)

// account is the content of the accountFile: what a clone needs to know of the version's place in its history.
type account struct {
	Date   string `json:"date"`
	Parent string `json:"parent_fingerprint,omitempty"`
	// Editors made the changes since the parent.
	Editors []string `json:"editors,omitempty"`
}

// The lines of CHANGES.md that say the same. A release of format 1 need have no accountFile.
const (
	parentLine = "- Parent fingerprint: "
	editorLine = "- Changed by: "
	dateLine   = "- Committed: "
)

// isPacking reports whether a path is one that Build makes, and so no part of the version.
func isPacking(path string) bool {
	return slices.Contains([]string{citationFile, zenodoFile, sumsFile, changesFile, accountFile, bundleFile}, path) ||
		strings.HasPrefix(path, formatsFolder) || strings.HasPrefix(path, sealedFolder)
}

func isSealed(files []format.File) bool {
	return slices.ContainsFunc(files, func(f format.File) bool { return f.Path == sealedRest })
}

// claims is what a release says of itself outside METADATA.yaml.
type claims struct {
	version, date, fingerprint, parentFingerprint string
	// editors made the changes since the parent.
	editors, contributors []Person
}

// claimsOf reads what it can. A file that is damaged claims nothing, and B3SUMS shows the damage.
func claimsOf(files []format.File) claims {
	var said claims
	var cff struct {
		Version     string
		Identifiers []struct{ Value string }
	}
	if yaml.Unmarshal(content(files, citationFile), &cff) == nil {
		for _, id := range cff.Identifiers {
			if digits, ok := strings.CutPrefix(id.Value, lens.FingerprintURN); ok {
				said.version, said.fingerprint = cff.Version, digits
			}
		}
	}
	var zenodo struct{ Contributors []struct{ Name string } }
	if json.Unmarshal(content(files, zenodoFile), &zenodo) == nil {
		for _, p := range zenodo.Contributors {
			said.contributors = cite.WithPerson(said.contributors, cite.PersonNamed(p.Name))
		}
	}
	told := accountOf(files)
	said.date, said.parentFingerprint = told.Date, told.Parent
	for _, name := range told.Editors {
		said.editors = cite.WithPerson(said.editors, cite.PersonNamed(name))
	}
	return said
}

func accountOf(files []format.File) (told account) {
	if json.Unmarshal(content(files, accountFile), &told) == nil {
		return told
	}
	head, _, _ := strings.Cut(string(content(files, changesFile)), "\n## ")
	for line := range strings.Lines(head) {
		if name, ok := strings.CutPrefix(line, editorLine); ok {
			told.Editors = append(told.Editors, name)
		}
		if digits, ok := strings.CutPrefix(line, parentLine); ok {
			told.Parent = strings.TrimSpace(digits)
		}
		if date, ok := strings.CutPrefix(line, dateLine); ok {
			told.Date = strings.TrimSpace(date)
		}
	}
	return told
}

// content returns a file's bytes, or nil if it is missing or cannot be read.
func content(files []format.File, path string) []byte {
	for _, f := range files {
		if f.Path == path {
			data, _ := f.Bytes()
			return data
		}
	}
	return nil
}
