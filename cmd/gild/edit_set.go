package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/repo"
)

func editSetCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "set", Usage: "set a column, a comment, an attribute or a member that the corpus's format keeps",
		Description: examples("The field is that of the chosen mention, else of the chosen tokens or their sentence; with --doc alone, of the document.\n"+
			"Fields have the names that `gild diff` shows, and a name that does not fit gets a list of those that do.",
			"gild edit set --text Helen --field NE-FINE-LIT --to pers.myth",
			"gild edit set --doc 3 --text left --field 'column 2' --to VBD",
			"gild edit set --doc 3 --field title --to 'Ajax, lines 1-133'"),
		Flags: rewriteFlags(append(choiceFlags(), stringFlag("link", chooseLink), stringFlag("type", chooseType),
			stringFlag("field", "set the field `NAME`"), stringFlag("to", "give it this `VALUE`; '' removes it"))...),
		Action: e.rewriting(0, 0, e.setField),
	}
}

func (e *env) setField(c *cli.Context, r *repo.Repo) error {
	if c.String("field") == "" || !c.IsSet("to") {
		return wrongUsage(c, "name the field with --field, and give its value with --to")
	}
	choice, err := readChoice(c)
	if err != nil {
		return err
	}
	if err := chooseByMeaning(&choice, c.String("link"), c.String("type")); err != nil {
		return err
	}
	if err := needChoice(c, choice); err != nil {
		return err
	}
	return e.rewriteAndReport(r, "edit set", func(all *corpus.Corpus, put edit.Put) error {
		return edit.SetField(c.Context, all, choice, c.String("field"), c.String("to"), put)
	})
}
