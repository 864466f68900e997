package main

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
)

func init() { register(editCommand) }

// editKind is one of edit's subcommands.
type editKind struct {
	name, usage, description string
	examples                 []string
	flags                    []cli.Flag
	// operation reads the flags that say what to do. It may add to the choice.
	operation func(*cli.Context, *edit.Choice) (edit.Operation, error)
}

func editCommand(e *env) *cli.Command {
	command := &cli.Command{
		Name: "edit", Category: fixCategory, ArgsUsage: "DOC",
		Usage: "change mentions and texts, without counting characters",
		Description: examples("`gild edit DOC` opens a document in $VISUAL or $EDITOR, with its mentions marked up in the text.\n"+
			"The subcommands choose mentions by document, words, link or type, in one place or across the corpus.",
			"gild edit 14", "gild edit relink --from dbr:Reuter --to dbr:Reuters",
			"gild edit add --doc 14 --text VOWG.F --link dbr:Volkswagen"),
		Flags:  rewriteFlags(&cli.BoolFlag{Name: "discard", Usage: "start afresh, and drop the edit that a mistake left"}),
		Action: e.editInEditor,
	}
	for _, kind := range editKinds() {
		command.Subcommands = append(command.Subcommands, &cli.Command{
			Name: kind.name, Usage: kind.usage, Description: examples(kind.description, kind.examples...),
			Flags: rewriteFlags(slices.Concat(choiceFlags(), kind.flags)...),
			Action: e.rewriting(0, 0, func(c *cli.Context, r *repo.Repo) error {
				if c.IsSet("file") {
					return e.replaceWholeText(c, r)
				}
				return e.runEdit(c, r, kind)
			}),
		})
	}
	command.Subcommands = append(command.Subcommands, editSetCommand(e))
	return command
}

func stringFlag(name, usage string, aliases ...string) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage, Aliases: aliases}
}

func editSplitFlag() cli.Flag { return stringFlag("split", "look only in the split `NAME`") }

func choiceFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "doc", Usage: "look only in the document `ID`, or SPLIT/ID"},
		editSplitFlag(),
		&cli.StringFlag{Name: "text", Usage: "choose by these `WORDS`"},
		&cli.StringFlag{Name: "at", Usage: "choose what stands at `BEGIN[-END]`"},
		&cli.IntSliceFlag{Name: "nth", Usage: "of several places that fit, take the `N`th"},
		&cli.BoolFlag{Name: "all", Usage: "of several places that fit, take all"},
	}
}

const (
	linkForms   = "A LINK is an IRI, a name with a common prefix (dbr:Berlin, wd:Q64), NIL, unlinked or non-entity."
	chooseLink  = "choose the mentions of `LINK`"
	chooseType  = "choose the mentions of type `TYPE`"
	howToChoose = "--link or --type alone means every mention that fits. Words that fit twice get a list to choose from."
)

func editKinds() []editKind {
	return []editKind{{
		"add", "make words a mention", linkForms + "\nWords that occur twice get a list to choose from.",
		[]string{"gild edit add --doc 14 --text VOWG.F --link dbr:Volkswagen",
			"gild edit add --text U.S. --link dbr:United_States --all --dry-run"},
		[]cli.Flag{stringFlag("link", "link it to `LINK`", "to"), stringFlag("type", "give it the type `TYPE`"),
			&cli.BoolFlag{Name: "nil", Usage: "make it a NIL"},
			&cli.BoolFlag{Name: "coreference", Usage: "mark it as a coreference"}},
		addOperation,
	}, {
		"remove", "remove mentions", howToChoose,
		[]string{"gild edit remove --doc 17 --text Ore", "gild edit remove --link dbr:Monday"},
		[]cli.Flag{stringFlag("link", chooseLink, "from"), stringFlag("type", chooseType)},
		func(c *cli.Context, choice *edit.Choice) (edit.Operation, error) {
			return edit.Remove(), chooseByMeaning(choice, c.String("link"), c.String("type"))
		},
	}, {
		"relink", "link mentions to another entity",
		linkForms + "\n--from alone means every mention of that entity, however its link is spelt.",
		[]string{"gild edit relink --from dbr:Reuter --to dbr:Reuters",
			"gild edit relink --doc 111 --text 'Avondale Mills' --to dbr:Avondale_Mills"},
		[]cli.Flag{stringFlag("from", chooseLink), stringFlag("type", chooseType),
			stringFlag("to", "link them to `LINK`", "link")},
		func(c *cli.Context, choice *edit.Choice) (edit.Operation, error) {
			if !c.IsSet("to") {
				return edit.Operation{}, wrongUsage(c, "give the new link with --to")
			}
			to, err := edit.ParseTarget(c.String("to"))
			return edit.Relink(to), cmp.Or(err, chooseByMeaning(choice, c.String("from"), c.String("type")))
		},
	}, {
		"span", "move a mention to other words",
		"The new words are those that overlap the mention, or else their one place in the text.",
		[]string{"gild edit span --doc 17 --text Salem --to Salem,Ore --absorb",
			"gild edit span --doc 17 --at 245 --to-at 245-254"},
		[]cli.Flag{stringFlag("link", chooseLink), stringFlag("type", chooseType),
			stringFlag("to", "the mention's new `WORDS`"), stringFlag("to-at", "its new place, as `BEGIN[-END]`"),
			&cli.BoolFlag{Name: "absorb", Usage: "remove the mentions that the new span takes in"}},
		spanOperation,
	}, {
		"type", "give mentions another type",
		"A TYPE is a label (PER), an IRI, a name with a common prefix (dbo:Person), or none.\n" + howToChoose,
		[]string{"gild edit type --link dbr:Reuters --to ORG", "gild edit type --from GPE --to LOC"},
		[]cli.Flag{stringFlag("link", chooseLink), stringFlag("from", chooseType+", and replace only that type"),
			stringFlag("to", "give them the type `TYPE`", "type")},
		func(c *cli.Context, choice *edit.Choice) (edit.Operation, error) {
			if c.String("to") == "" {
				return edit.Operation{}, wrongUsage(c, "give the new type with --to; none takes the types away")
			}
			types, err := edit.ParseTypes(c.String("to"))
			return edit.Retype(types), cmp.Or(err, chooseByMeaning(choice, c.String("link"), c.String("from")))
		},
	}, {
		"nil", "say that the knowledge base lacks a mention's entity",
		"A NIL is named after its words, and NILs of one name are one entity.\n" + howToChoose,
		[]string{"gild edit nil --doc 36 --text Reuter", "gild edit nil --link dbr:Conserv --name Conserv_SpA"},
		[]cli.Flag{stringFlag("link", chooseLink, "from"), stringFlag("type", chooseType),
			stringFlag("name", "call the entity `NAME`")},
		func(c *cli.Context, choice *edit.Choice) (edit.Operation, error) {
			to := edit.Target{NILs: []string{""}}
			if c.String("name") != "" {
				to.NILs[0] = corpus.NILRef(c.String("name"))
			}
			return edit.Relink(to), chooseByMeaning(choice, c.String("link"), c.String("type"))
		},
	}, {
		"text", "change a text, and carry its mentions along", "A mention whose words are all deleted is removed.",
		[]string{"gild edit text --doc 17 --text acquistion --to acquisition",
			"gild edit text --doc 17 --file corrected.txt"},
		[]cli.Flag{stringFlag("from", "the same as --text `WORDS`"), stringFlag("to", "put `WORDS` in their place",
			"with"), stringFlag("file", "take the whole text from `FILE`")},
		func(c *cli.Context, choice *edit.Choice) (edit.Operation, error) {
			choice.Words = cmp.Or(choice.Words, c.String("from"))
			if !c.IsSet("to") {
				return edit.Operation{}, wrongUsage(c, "give the new words with --to; '' deletes the old ones")
			}
			return edit.Replace(c.String("to")), needWords(c, choice)
		},
	}}
}

func chooseByMeaning(choice *edit.Choice, link, entityType string) (err error) {
	choice.Type = entityType
	if link != "" {
		choice.Link, err = edit.ParsePattern(link)
	}
	return err
}

// needWords checks the choice of a subcommand that looks in the text, and not among the mentions.
func needWords(c *cli.Context, choice *edit.Choice) error {
	if choice.Words == "" && (choice.At == nil || choice.At.End < 0 || len(choice.Documents) == 0) {
		return wrongUsage(c, "say which words: --text WORDS, or --doc ID with --at BEGIN-END")
	}
	return nil
}

func addOperation(c *cli.Context, choice *edit.Choice) (edit.Operation, error) {
	label := edit.Label{Coref: new(c.Bool("coreference"))}
	var linkErr, typeErr error
	switch {
	case c.Bool("nil") && c.IsSet("link"):
		linkErr = wrongUsage(c, "give --link or --nil, not both")
	case c.Bool("nil"):
		label.Target = &edit.Target{NILs: []string{""}}
	case c.IsSet("link"):
		label.Target = new(edit.Target)
		*label.Target, linkErr = edit.ParseTarget(c.String("link"))
	case !c.IsSet("type"):
		linkErr = wrongUsage(c, "say what the words mean: --link LINK, --nil or --type TYPE")
	}
	if c.IsSet("type") {
		label.Types, typeErr = edit.ParseTypes(c.String("type"))
	}
	return edit.Add(label), cmp.Or(needWords(c, choice), linkErr, typeErr)
}

func spanOperation(c *cli.Context, choice *edit.Choice) (edit.Operation, error) {
	var at *edit.At
	var err error
	if c.IsSet("to-at") {
		at, err = edit.ParseAt(c.String("to-at"))
	} else if c.String("to") == "" {
		err = wrongUsage(c, "give the new words with --to, or their place with --to-at")
	}
	return edit.Move(c.String("to"), at, c.Bool("absorb")),
		cmp.Or(err, chooseByMeaning(choice, c.String("link"), c.String("type")))
}

func readChoice(c *cli.Context) (choice edit.Choice, err error) {
	for _, name := range []string{"text", "link", "from", "type", "split"} {
		if c.IsSet(name) && c.String(name) == "" { // an empty variable in a script must not widen the choice
			return choice, wrongUsage(c, "--%s is empty", name)
		}
	}
	choice = edit.Choice{Documents: c.StringSlice("doc"), Words: c.String("text"), Nth: c.IntSlice("nth"),
		All: c.Bool("all")}
	if c.IsSet("at") {
		choice.At, err = edit.ParseAt(c.String("at"))
	}
	return choice, err
}

func needChoice(c *cli.Context, choice edit.Choice) error {
	if len(choice.Documents) == 0 && choice.Words == "" && choice.Link == nil && choice.Type == "" && !choice.All {
		return wrongUsage(c, "say which mentions: by --doc, --text, their link or their type")
	}
	return nil
}

func (e *env) runEdit(c *cli.Context, r *repo.Repo, kind editKind) error {
	choice, err := readChoice(c)
	if err != nil {
		return err
	}
	op, err := kind.operation(c, &choice)
	if err != nil {
		return err
	}
	if err := needChoice(c, choice); err != nil {
		return err
	}
	return e.rewriteAndReport(r, "edit "+kind.name, func(all *corpus.Corpus, put edit.Put) error {
		return edit.Run(c.Context, all, choice, op, e.warnings, put)
	})
}

func (e *env) rewriteAndReport(r *repo.Repo, description string, change func(*corpus.Corpus, edit.Put) error) error {
	result, err := e.rewrite(r, description, func(all *corpus.Corpus, put edit.Put) error {
		chosen, err := e.chosenSplit(all)
		if err != nil {
			return err
		}
		return change(chosen, put)
	})
	if err != nil {
		return err
	}
	return e.report(result, func() { e.printRewritten(result) })
}

// chosenSplit applies --split.
func (e *env) chosenSplit(all *corpus.Corpus) (*corpus.Corpus, error) {
	split := e.cli.String("split")
	if split == "" {
		return all, nil
	}
	if !slices.Contains(all.Splits(), split) {
		return nil, problem.New("there is no split %q", split).
			Hint("the working tree has %s", cmp.Or(strings.Join(all.Splits(), ", "), "no documents"))
	}
	return all.Only(split), nil
}

func loadDocument(all *corpus.Corpus, name string) (*corpus.Document, error) {
	entry, err := all.Find(name)
	if err != nil {
		return nil, err
	}
	return entry.Load()
}

// replaceWholeText is `gild edit text --file`. A line end that the file has and the old text lacks is no part of the new.
func (e *env) replaceWholeText(c *cli.Context, r *repo.Repo) error {
	if len(c.StringSlice("doc")) != 1 || slices.ContainsFunc([]string{"text", "from", "to", "at"}, c.IsSet) {
		return wrongUsage(c, "--file goes with one --doc, and with no words")
	}
	var data []byte
	err := e.inputFile(c.String("file")).ReadText(e.warnings, func(r io.Reader) (err error) {
		data, err = io.ReadAll(r)
		return err
	})
	if err != nil {
		return err
	}
	return e.rewriteAndReport(r, "edit text", func(all *corpus.Corpus, put edit.Put) error {
		d, err := loadDocument(all, c.StringSlice("doc")[0])
		if err != nil {
			return err
		}
		content := string(data)
		if !strings.Contains(d.Text.String(), "\r") {
			content = strings.ReplaceAll(content, "\r\n", "\n")
		}
		if !strings.HasSuffix(d.Text.String(), "\n") {
			content = strings.TrimSuffix(content, "\n")
		}
		edited, err := edit.Retext(d, content)
		if err != nil {
			return err
		}
		return put(d, edited)
	})
}
