package web

const icon = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E" +
	"%3Cpath d='M8 0l8 8-8 8-8-8z' fill='%23e0a526'/%3E%3C/svg%3E"

// bytes returns the whole page.
func (p *page) bytes() ([]byte, error) {
	const usualSize = 4 << 10
	var f fragment
	f.out.Grow(usualSize)
	p.writeHead(&f)
	p.writeMenus(&f)
	f.fill(`<main id="main" class="wrap">` + "\n")
	err := templates().ExecuteTemplate(&f.out, p.Template, p.Data)
	f.fill("\n</main>\n" + `<footer class="wrap">`)
	if p.TextLeftOut {
		f.fill("The text of this corpus is left out. ")
	}
	f.fill("Made with gild.</footer>\n</body>\n</html>\n")
	return f.out.Bytes(), err
}

func (p *page) writeHead(f *fragment) {
	f.fill(`<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="%">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>% · %</title>
`, p.Policy, p.Title, p.Corpus.Text)
	f.fill(`<link rel="icon" href="` + icon + `">` + "\n")
	if p.style != nil {
		f.fill("<style>")
		f.out.Write(p.style)
		f.fill("</style>\n")
	} else {
		f.fill(`<link rel="stylesheet" href="%assets/style.css">`+"\n", p.Root)
	}
	for _, script := range p.Scripts {
		f.fill(`<script defer src="%"></script>`, script)
	}
	f.fill("\n</head>\n<body>\n")
}

func (p *page) writeMenus(f *fragment) {
	f.fill(`<a class="skip" href="#main">Skip to the content</a>
<header class="top"><div class="wrap">
<span class="brand">`)
	p.Corpus.write(f)
	f.fill("</span>\n")
	if len(p.Menu) > 0 {
		f.fill(`<nav class="menu" aria-label="Repository">`)
		writeLinks(f, p.Menu)
		f.fill("</nav>\n")
	}
	if p.Search != "" {
		sought := "words or an entity"
		if p.TextLeftOut {
			sought = "entities"
		}
		f.fill(`<form role="search" action="%"><input type="search" name="q" value="%" dir="auto" accesskey="s" `+
			`aria-label="Search words or an entity" placeholder="Search %"></form>`, p.Search, p.Query, sought)
	}
	f.fill("\n</div></header>\n")
	if len(p.Tabs) > 0 {
		f.fill(`<nav class="tabs" aria-label="Version"><div class="wrap"><bdi class="version-name">%</bdi>`,
			p.Version.Text)
		writeLinks(f, p.Tabs)
		f.fill("</div></nav>\n")
	}
}

func writeLinks(f *fragment, links []link) {
	for _, l := range links {
		l.write(f)
	}
}
