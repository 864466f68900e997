package main

import (
	"github.com/urfave/cli/v2"
)

func init() { register(completionCommand) }

func completionCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "completion", Category: careCategory, ArgsUsage: "bash|zsh|fish",
		Usage: "print a script that completes commands, flags and tags in a shell",
		Description: examples("The .deb package installs these by itself.", "source <(gild completion bash)",
			"gild completion fish | source"),
		Action: arguments(1, 1, func(c *cli.Context) error {
			script, err := completionScript(c, c.Args().First())
			if err == nil {
				_, err = e.Results.Raw.WriteString(script)
			}
			return err
		}),
	}
}

// The scripts ask gild itself, and fall back on file names. A tag may hold
// what a shell would expand, so answers are only ever compared, never evaluated.
const (
	bashCompletion = `_gild() {
  local word=${COMP_WORDS[COMP_CWORD]} asked=("${COMP_WORDS[@]:0:COMP_CWORD}") answer
  [[ $word == -* ]] && asked+=(-)
  [[ " ${asked[*]} " == *" -- "* ]] && return
  COMPREPLY=()
  while IFS= read -r answer; do
    [[ $answer == "$word"* ]] && COMPREPLY+=("$(printf %q "$answer")")
  done < <("${asked[@]}" --generate-bash-completion 2>/dev/null)
}
complete -o default -F _gild gild
`
	zshCompletion = `#compdef gild
_gild() {
  local -a asked=("${(@)words[1,CURRENT-1]}") answers
  [[ $PREFIX == -* ]] && asked+=(-)
  (( ${asked[(Ie)--]} )) || answers=("${(@f)$(SHELL=sh "${asked[@]}" --generate-bash-completion 2>/dev/null)}")
  compadd -a answers || _files
}
if [[ $funcstack[1] == _gild ]]; then _gild "$@"; else compdef _gild gild; fi
`
	fishCompletion = `function __gild_answers
  set -l asked (commandline -opc)
  contains -- -- $asked; and return
  string match -q -- '-*' (commandline -ct); and set -a asked -
  SHELL=sh $asked --generate-bash-completion 2>/dev/null
end
complete -c gild -a '(__gild_answers)'
`
)

func completionScript(c *cli.Context, shell string) (string, error) {
	switch shell {
	case "bash":
		return bashCompletion, nil
	case "zsh":
		return zshCompletion, nil
	case "fish":
		return fishCompletion, nil
	}
	return "", wrongUsage(c, "there is completion for bash, zsh and fish, and not for %q", shell)
}

// complete answers the scripts for one command: with its flags after a dash, and else its subcommands or the tags.
func (e *env) complete(command *cli.Command) cli.BashCompleteFunc {
	return func(c *cli.Context) {
		if args := c.Args().Slice(); len(args) > 0 && args[len(args)-1] == "-" {
			for _, f := range command.VisibleFlags() {
				e.Printf("--%s", f.Names()[0])
			}
			return
		}
		for _, sub := range command.VisibleCommands() {
			e.Printf("%s", sub.Name)
		}
		if r, err := e.repo(); err == nil && len(command.Subcommands) == 0 {
			tags, _ := r.TagNames() // completion has nowhere to complain
			for _, tag := range tags {
				e.Printf("%s", tag)
			}
		}
	}
}
