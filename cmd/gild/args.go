package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/problem"
)

// arrange puts a command's flags before its arguments, since urfave/cli stops
// reading flags at the first argument. It takes out each -C, and returns its folders.
func arrange(app *cli.App, args []string) (arranged, dirs []string) {
	if slices.Contains(args, "--generate-bash-completion") {
		return args, nil
	}
	var path, flags, positional []string
	command := &cli.Command{Subcommands: app.Commands}
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			positional, i = append(positional, args[i+1:]...), len(args)
		case arg == "-C" && i+1 < len(args):
			dirs, i = append(dirs, args[i+1]), i+1
		case !isFlag(arg) && len(positional) == 0 && command.Command(arg) != nil:
			command, path = command.Command(arg), append(path, arg)
		case !isFlag(arg):
			positional = append(positional, arg)
		case takesValue(command, arg) && i+1 == len(args):
			return slices.Concat(path, flags, []string{arg}), dirs // urfave/cli says what is missing
		case takesValue(command, arg):
			flags, i = append(flags, arg, args[i+1]), i+1
		default:
			flags = append(flags, arg)
		}
	}
	if len(path) > 0 && len(positional) > 0 {
		if slices.Contains(flags, "--help") || slices.Contains(flags, "-h") {
			return append(path, "--help"), dirs
		}
		flags = append(flags, "--")
	}
	return slices.Concat(path, flags, positional), dirs
}

func isFlag(arg string) bool {
	_, err := strconv.ParseFloat(arg, 64)
	return len(arg) > 1 && arg[0] == '-' && err != nil
}

func takesValue(command *cli.Command, arg string) bool {
	return slices.ContainsFunc(command.Flags, func(f cli.Flag) bool {
		documented, ok := f.(cli.DocGenerationFlag)
		return ok && documented.TakesValue() && slices.Contains(f.Names(), strings.TrimLeft(arg, "-"))
	})
}

func usageError(c *cli.Context, err error, _ bool) error {
	unknown, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !ok {
		return wrongUsage(c, "%w", err)
	}
	var names []string
	for _, f := range c.Command.Flags {
		names = append(names, f.Names()...)
	}
	if meant := problem.Nearest(unknown, names); len(meant) > 1 {
		return problem.New("`%s` has no flag --%s", c.Command.HelpName, unknown).Hint("did you mean --%s?", meant)
	}
	return wrongUsage(c, "`%s` has no flag --%s", c.Command.HelpName, unknown)
}

func wrongUsage(c *cli.Context, format string, args ...any) error {
	return problem.New(format, args...).Hint("`%s --help` shows its usage, with examples", c.Command.HelpName)
}

// unknownCommand is the action of gild itself, and of a command that only has subcommands.
func unknownCommand(c *cli.Context) error {
	if !c.Args().Present() {
		if c.Command.HelpName == c.App.Name {
			return cli.ShowAppHelp(c)
		}
		return cli.ShowSubcommandHelp(c)
	}
	var names []string
	for _, sub := range c.Command.Subcommands {
		names = append(names, sub.Name)
	}
	err := problem.New("`%s` has no command %q", c.Command.HelpName, c.Args().First())
	if meant := problem.Nearest(c.Args().First(), names); meant != "" {
		return err.Hint("did you mean `%s %s`?", c.Command.HelpName, meant)
	}
	return err.Hint("`%s --help` lists the commands", c.Command.HelpName)
}

// many is the upper bound of a command that takes any number of arguments.
const many = 1 << 30

// arguments checks the number of a command's arguments before it runs action.
func arguments(least, most int, action cli.ActionFunc) cli.ActionFunc {
	return func(c *cli.Context) error {
		switch {
		case c.NArg() < least:
			return wrongUsage(c, "`%s` needs %s", c.Command.HelpName, c.Command.ArgsUsage)
		case c.NArg() > most:
			return wrongUsage(c, "`%s` does not expect %q", c.Command.HelpName, c.Args().Get(most))
		}
		return action(c)
	}
}

// examples gives a command's description, followed by command lines.
func examples(description string, lines ...string) string {
	return description + "\n\nExamples:\n  " + strings.Join(lines, "\n  ")
}

func jsonFlag() cli.Flag { return &cli.BoolFlag{Name: "json", Usage: "print the result as JSON"} }

func strictFlag() cli.Flag {
	return &cli.BoolFlag{Name: "strict", Usage: "refuse what would otherwise be a warning"}
}

func authorFlag() cli.Flag {
	return &cli.StringFlag{Name: "author", Usage: "who made this, as `\"Name <mail>\"`"}
}

func outputFlag(usage string) cli.Flag {
	return &cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: usage}
}

// readFlags returns the flags of a command that reads a corpus, and then more.
// --format names the input's format, unless more has a --format of its own; --input-format always does.
func readFlags(more ...cli.Flag) []cli.Flag {
	inputFormat := &cli.StringFlag{Name: "input-format", Usage: "read files as `FORMAT`, whatever they look like"}
	if !slices.ContainsFunc(more, func(f cli.Flag) bool { return f.Names()[0] == "format" }) {
		inputFormat.Aliases = []string{"format"}
	}
	if !slices.ContainsFunc(more, func(f cli.Flag) bool { return f.Names()[0] == "labels" }) {
		more = append(more, &cli.StringFlag{Name: "labels",
			Usage: "take the names of numbered tags from `FILE`, or from a list as in O,B-PER"})
	}
	return append(more, &cli.StringFlag{Name: "split",
		Usage: "read only the split `NAME`; a file without splits becomes that split"}, inputFormat,
		&cli.StringFlag{Name: "offsets", Usage: "convert a file's offsets from `UNIT`: bytes or utf16"},
		&cli.StringFlag{Name: "tag-column", Usage: "take a CoNLL file's tags from `COLUMN`: a number from 1, or a heading"},
		&cli.StringFlag{Name: "columns", Usage: "give a CoNLL file's columns these `ROLES`, as in token,-,link,tag"},
		&cli.StringFlag{Name: "annotator", Usage: "read the work of `USER` in an export of INCEpTION or Label Studio"},
		&cli.StringSliceFlag{Name: "conll", Usage: "join AIDA's annotations to the CoNLL-2003 file or folder `PATH`"},
		strictFlag(), jsonFlag())
}
