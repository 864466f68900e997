package main

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/corpus"
	"github.com/gild-corpus/gild/pkg/edit"
	"github.com/gild-corpus/gild/pkg/format/archive"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/text"
)

// editInEditor is `gild edit DOC`. The repository is not locked while the editor is open.
func (e *env) editInEditor(c *cli.Context) error {
	if c.IsSet("in") {
		return wrongUsage(c, "--in goes with a subcommand, as in `gild edit relink --in FILE`")
	}
	if c.NArg() != 1 {
		return unknownCommand(c)
	}
	r, err := e.repo()
	if err != nil {
		return err
	}
	d, err := workingDocument(r, c.Args().First())
	if meant := problem.Nearest(c.Args().First(), subcommandNames(c)); err != nil && meant != "" &&
		len(c.Args().First()) > 2 {
		return problem.New("%w", err).Hint("did you mean `gild edit %s`?", meant)
	} else if err != nil {
		return err
	}
	if d.NoText {
		return problem.New("document %s has no text to mark up", d.Name).
			Hint("the subcommands of `gild edit` change its mentions by --at")
	}
	markup := edit.Markup(d)
	file, err := e.draftFile(r, d, markup)
	if err != nil {
		return err
	}
	edited, err := e.runEditor(file)
	if err == nil {
		err = e.rewriteAndReport(r, "edit "+d.String(), func(all *corpus.Corpus, put edit.Put) error {
			now, err := loadDocument(all, d.Split+"/"+d.ID)
			if err != nil {
				return err
			}
			if edit.Markup(now) != markup {
				return problem.New("document %s changed while the editor was open", d.Name)
			}
			after, err := edit.ReadMarkup(now, file, edited)
			if err != nil {
				return err
			}
			return put(now, after)
		})
	}
	if saved, readErr := os.ReadFile(file); err != nil && readErr == nil && string(saved) != markup {
		hint := strings.TrimPrefix(problem.HintOf(err)+"\n", "\n")
		return problem.New("%w", err).
			Hint("%syour edit is kept in %s; `gild edit %s` takes it up again, and --discard drops it", hint, file,
				c.Args().First())
	} else if err == nil && c.Bool("dry-run") && edited != markup {
		e.Notef("Your edit is kept; `gild edit %s` takes it up again.", c.Args().First())
		return nil
	}
	return cmp.Or(err, os.Remove(file))
}

func subcommandNames(c *cli.Context) []string {
	var names []string
	for _, sub := range c.Command.Subcommands {
		names = append(names, sub.Name)
	}
	return names
}

func workingDocument(r *repo.Repo, name string) (*corpus.Document, error) {
	work, err := r.Work()
	if err != nil {
		return nil, err
	}
	all, err := work.Corpus()
	if err != nil {
		return nil, err
	}
	return loadDocument(all, name)
}

// draftFile returns the file to edit. Its name stands for the document and its state,
// so an edit that a mistake left is taken up only if the document is as it was then.
func (e *env) draftFile(r *repo.Repo, d *corpus.Document, markup string) (string, error) {
	folder, prefix := r.PrivatePath("edit"), corpus.ShortHash(d.Split+"/"+d.ID)+"-"
	file := filepath.Join(folder, prefix+corpus.ShortHash(markup)+".txt")
	kept, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	resumed := false
	for _, entry := range kept {
		switch path := filepath.Join(folder, entry.Name()); {
		case !strings.HasPrefix(entry.Name(), prefix) || filepath.Ext(path) != ".txt":
		case e.cli.Bool("discard"):
			if err := os.Remove(path); err != nil {
				return "", err
			}
		case path == file:
			resumed = true
			e.Notef("Taking up your earlier edit of document %s.", d.Name)
		default:
			e.Notef("An edit of an earlier state of document %s is kept in %s; --discard drops it.", d.Name, path)
		}
	}
	if err := os.MkdirAll(folder, 0o777); err != nil || resumed {
		return file, err
	}
	return file, archive.WriteFile(file, func(w io.Writer) error {
		_, err := io.WriteString(w, markup)
		return err
	})
}

// runEditor returns the file as the user's editor leaves it. The editor comes
// from the environment alone, since nothing in a repository may start a program.
func (e *env) runEditor(file string) (string, error) {
	editor := cmp.Or(os.Getenv("GILD_EDITOR"), os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	if editor == "" && !render.IsTerminal(e.stdin) {
		return "", problem.New("no editor is set, and there is no terminal").
			Hint("set EDITOR, or use a subcommand of `gild edit`")
	}
	args := []string{"sh", "-c", cmp.Or(editor, "vi") + ` "$@"`, "editor", file}
	if runtime.GOOS == "windows" {
		words := csv.NewReader(strings.NewReader(cmp.Or(editor, "notepad")))
		words.Comma = ' '
		args, _ = words.Read() // what cannot be split is taken for one name
		if _, err := exec.LookPath(editor); err == nil || len(args) == 0 {
			args = []string{editor}
		}
		args = append(args, file)
	}
	command := exec.Command(args[0], args[1:]...) // with no context, since Ctrl-C is the editor's to handle
	command.Stdin, command.Stdout, command.Stderr = e.stdin, e.Results.Target, e.Notes.Target
	defer e.Pause()()
	if err := command.Run(); err != nil {
		return "", problem.New("the editor %q failed, and nothing was changed: %w", cmp.Or(editor, args[0]), err).
			Hint("EDITOR names the editor")
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	content, _, err := text.Decode(data)
	return content, err
}
