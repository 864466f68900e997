package main

import (
	"fmt"
	"net"

	"github.com/urfave/cli/v2"

	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/repo"
	"github.com/gild-corpus/gild/pkg/web"
)

func init() { register(serveCommand) }

const defaultPort = 4453

func serveCommand(e *env) *cli.Command {
	return &cli.Command{
		Name: "serve", Category: lookCategory,
		Usage: "browse the versions, documents and changes",
		Description: examples("Shows the repository, read-only, to browsers on this machine, until Ctrl-C.",
			"gild serve", "gild serve --port 8080"),
		Flags:  pageFlags(&cli.IntFlag{Name: "port", Usage: "listen on port `N`; 0 takes any free one", DefaultText: fmt.Sprint(defaultPort, ", or else any free one")}),
		Action: e.inRepo(0, 0, e.serve),
	}
}

// pageFlags returns more, and the flags that say what the pages of serve and site show.
func pageFlags(more ...cli.Flag) []cli.Flag {
	return append(more,
		&cli.BoolFlag{Name: "no-text", Usage: "leave out the text, and all that quotes it"},
		jsonFlag(),
	)
}

func pageOptions(c *cli.Context) (web.Options, error) {
	return web.Options{NoText: c.Bool("no-text")}, nil
}

func (e *env) serve(c *cli.Context, r *repo.Repo) error {
	opts, err := pageOptions(c)
	if err != nil {
		return err
	}
	listener, err := listen(c)
	if err != nil {
		return err
	}
	url := "http://" + listener.Addr().String() + "/"
	if err := e.report(map[string]string{"url": url}, func() { e.printf("Open %s in a browser. Ctrl-C stops.", bold(url)) }); err != nil {
		return err
	}
	if err := e.out.Flush(); err != nil {
		return err
	}
	return web.Serve(c.Context, listener, r, opts)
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
		return nil, problem.New("port %d cannot be used: %w", c.Int("port"), err).Hint("name another, or take any free one with --port 0")
	}
	return listener, nil
}
