package main

const (
	loadWithGild = `import gild, os
os.environ["GILD_CACHE"] = os.path.abspath("../cache")
print(sum(m.end - m.begin for d in gild.load(".", "v1") for m in d.mentions))`
	loadWithJSON = `import json
print(sum(m["end"] - m["start"] for line in open("../large.jsonl") for m in json.loads(line)["spans"]))`
)

// python needs the package to be installed for the python3 on PATH.
func (b *bench) python() {
	if !b.has("python3", "-c", "import gild") {
		return
	}
	folder := b.repository(b.documents)
	b.run(folder, "gild", "export", "v1", "-o", b.path("large.jsonl"))
	ours := b.timed(folder, "python3", "-c", loadWithGild)
	ours() // fills the cache
	m := medians(2*b.runs+1, ours, b.timed(folder, "python3", "-c", loadWithJSON))
	row("a cached `gild.load`, and a pass over all mentions", "`json.loads` of its JSON Lines", m[0], m[1], 2)
}
