package main

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/cmd/gild/internal/render"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/study"
	"github.com/gild-corpus/gild/pkg/text"
	"github.com/gild-corpus/gild/pkg/web"
)

func init() { register(serveCommand) }

const defaultPort = 4453

func serveCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "serve", Category: lookCategory,
		Usage: "browse the versions, documents and changes",
		Description: examples("Shows the repository, read-only, to browsers on this machine, until Ctrl-C.",
			"gild serve", "gild serve --port 8080 --scores ../scores.json --study ../study"),
		Flags:  pageFlags(portFlag()),
		Action: e.inRepo(0, 0, e.serve),
	}
}

func portFlag() cli.Flag {
	return &cli.IntFlag{Name: "port", Usage: "listen on port `N`; 0 takes any free one",
		DefaultText: fmt.Sprint(defaultPort, ", or else any free one")}
}

// pageFlags returns more, and the flags that say what the pages of serve and site show.
func pageFlags(more ...cli.Flag) []cli.Flag {
	return append(more,
		&cli.BoolFlag{Name: "no-text", Usage: "leave out the text, and all that quotes it"},
		&cli.StringFlag{Name: "scores", Usage: "show the results in `FILE`, which gild score --json --errors wrote"},
		&cli.StringFlag{Name: "study", Usage: "show the results in `DIR`, which gild study wrote"},
		jsonFlag(),
	)
}

func pageOptions(c *cli.Context) (web.Options, error) {
	opts := web.Options{NoText: c.Bool("no-text")}
	if name := c.String("scores"); name != "" {
		if err := readResults(name, &opts.Scores, func() bool {
			return opts.Scores != nil && len(opts.Scores.Results) > 0
		}); err != nil {
			return opts, err.Hint("--scores takes what `gild score SYSTEM --gold VERSION --errors --json` prints")
		}
	}
	if name := c.String("study"); name != "" {
		if info, err := os.Stat(name); err == nil && info.IsDir() {
			name = filepath.Join(name, study.ResultsFile)
		}
		if err := readResults(name, &opts.Study, func() bool {
			return opts.Study != nil && len(opts.Study.Runs) > 0
		}); err != nil {
			return opts, err.Hint("--study takes the folder of `gild study VERSION -o DIR`")
		}
	}
	return opts, nil
}

// readResults reads JSON that gild wrote, in whatever encoding a shell saved it.
func readResults(name string, results any, found func() bool) *problem.Error {
	data, err := os.ReadFile(name)
	if err != nil {
		return problem.New("%w", err)
	}
	content, _, err := text.Decode(data)
	if err == nil {
		err = json.Unmarshal([]byte(content), results)
	}
	if err != nil {
		return problem.At(problem.Place{File: name}, "these are not gild's results: %w", err)
	}
	if !found() {
		return problem.At(problem.Place{File: name}, "there are no results in this file")
	}
	return nil
}

func (e *env) serve(c *cli.Context, r *repo.Repo) error {
	opts, err := pageOptions(c)
	if err != nil {
		return err
	}
	if opts.Secret, err = web.SecretFor(r, opts); err != nil {
		return err
	}
	return e.listenAndServe(opts.Secret, func(listener net.Listener) error {
		return web.Serve(c.Context, listener, r, opts)
	})
}

// listenAndServe prints the address, with the secret if there is one, before it serves.
func (e *env) listenAndServe(secret string, serve func(net.Listener) error) error {
	listener, err := listen(e.cli)
	if err != nil {
		return err
	}
	url := "http://" + listener.Addr().String() + "/"
	if secret != "" {
		url += "?secret=" + secret
	}
	if err := e.report(map[string]string{"url": url}, func() {
		e.Printf("Open %s in a browser. Ctrl-C stops.", render.Bold(url))
	}); err != nil {
		return err
	}
	if err := e.Results.Flush(); err != nil {
		return err
	}
	defer e.Pause()()
	return serve(listener)
}

func listen(c *cli.Context) (net.Listener, error) {
	on := func(port int) (net.Listener, error) { return net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)) }
	if !c.IsSet("port") {
		if listener, err := on(defaultPort); err == nil {
			return listener, nil
		}
	}
	listener, err := on(c.Int("port"))
	if err != nil {
		return nil, problem.New("port %d cannot be used: %w", c.Int("port"), err).
			Hint("name another, or take any free one with --port 0")
	}
	return listener, nil
}
