package cite

import (
	"regexp"
	"slices"
	"strings"
)

// SpdxIDs are the licences of corpora that the Citation File Format 1.2.0 knows.
// It refuses the ids that SPDX has added since.
const SpdxIDs = `CC0-1.0 CC-BY-2.0 CC-BY-2.5 CC-BY-3.0 CC-BY-4.0 CC-BY-SA-2.0 CC-BY-SA-2.5 CC-BY-SA-3.0 CC-BY-SA-4.0
CC-BY-NC-2.0 CC-BY-NC-2.5 CC-BY-NC-3.0 CC-BY-NC-4.0 CC-BY-NC-SA-2.0 CC-BY-NC-SA-2.5 CC-BY-NC-SA-3.0 CC-BY-NC-SA-4.0
CC-BY-ND-2.0 CC-BY-ND-2.5 CC-BY-ND-3.0 CC-BY-ND-4.0 CC-BY-NC-ND-2.0 CC-BY-NC-ND-2.5 CC-BY-NC-ND-3.0 CC-BY-NC-ND-4.0
ODbL-1.0 ODC-By-1.0 PDDL-1.0 CDLA-Permissive-1.0 CDLA-Sharing-1.0 C-UDA-1.0 O-UDA-1.0 LGPLLR
OGL-UK-3.0 OGL-Canada-2.0 etalab-2.0 NLOD-1.0
MIT Apache-2.0 BSD-2-Clause BSD-3-Clause ISC MPL-2.0 Unlicense EUPL-1.2 AFL-3.0 GFDL-1.3-only GFDL-1.3-or-later
GPL-2.0-only GPL-2.0-or-later GPL-3.0-only GPL-3.0-or-later LGPL-3.0-only LGPL-3.0-or-later
AGPL-3.0-only AGPL-3.0-or-later`

// License is one of the licences of a version.
type License struct {
	// ID is the SPDX id, or "" if gild does not know the licence.
	ID string
	// Name is what the user wrote.
	Name string
}

// Licenses returns what the key license names. A text is cut at "and", "or" and commas only if each part is known.
func (c *Citation) Licenses() []License {
	written := c.licenses
	if written == nil && c.License != "" {
		written = []string{c.License}
	}
	var all []License
	for _, name := range written {
		var parts []License
		for _, part := range regexp.MustCompile(`(?i)\s*[,;]\s+|\s+(and|or)\s+`).Split(name, -1) {
			parts = append(parts, License{spdxOf(part), part})
		}
		if slices.ContainsFunc(parts, func(l License) bool { return l.ID == "" }) {
			parts = []License{{spdxOf(name), name}}
		}
		all = append(all, parts...)
	}
	return all
}

// SPDX returns the id of the licence, or "" if gild does not know it or there are several.
func (c *Citation) SPDX() string {
	if all := c.Licenses(); len(all) == 1 {
		return all[0].ID
	}
	return ""
}

// spdxOf returns the id behind a name or URL. A name with no version, or of a national port, has none.
func spdxOf(name string) string {
	key := licenseKey(name)
	for id := range strings.FieldsSeq(SpdxIDs) {
		if licenseKey(id) == key || id == "CC0-1.0" && key == "cc0" || id == "ODbL-1.0" && key == "odbl" {
			return id
		}
	}
	return ""
}

// licenseKey is what the spellings of one licence have in common.
func licenseKey(name string) string {
	key := strings.ToLower(strings.TrimSpace(name))
	key = regexp.MustCompile(`^https?://(www\.)?|/(legalcode|deed)[\w.-]*$|\.html$`).ReplaceAllString(key, "")
	key = regexp.MustCompile(`[\pZ\p{Pd}_/,]`).ReplaceAllString(key, "")
	return strings.NewReplacer("creativecommons.orglicenses", "cc", "creativecommons.orgpublicdomainzero", "cc0",
		"spdx.orglicenses", "", "opensource.orglicenses", "", "creativecommons", "cc", "attribution", "by",
		"sharealike", "sa", "noncommercial", "nc", "noderivatives", "nd", "noderivs", "nd", "zero", "0",
		"international", "", "universal", "", "unported", "", "license", "", "licence", "", "version", "").Replace(key)
}
