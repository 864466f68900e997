package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"
	gitssh "github.com/go-git/go-git/v5/plumbing/transport/ssh"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
	"golang.org/x/term"

	"github.com/gild-corpus/gild/pkg/problem"
)

func isRefusal(err error) bool {
	return errors.Is(err, transport.ErrAuthenticationRequired) || errors.Is(err, transport.ErrAuthorizationFailed)
}

// signIn calls try with no credentials beyond those in the address. If the host
// asks for some, it tries git's credential helper, then GILD_TOKEN, then git's prompt.
func (p *hostPeer) signIn(ctx context.Context, try func(transport.AuthMethod) error) error {
	err := try(nil)
	for _, next := range []func() (auth *githttp.BasicAuth, fromGit bool){
		func() (*githttp.BasicAuth, bool) { return p.askGit(ctx, false), true },
		func() (*githttp.BasicAuth, bool) { return p.token(), false },
		func() (*githttp.BasicAuth, bool) { return p.askGit(ctx, true), true },
	} {
		if !isRefusal(err) {
			break
		}
		auth, fromGit := next()
		if auth == nil {
			continue
		}
		if err = try(auth); fromGit && err == nil {
			p.credential(ctx, "approve", auth, false)
		} else if fromGit && errors.Is(err, transport.ErrAuthenticationRequired) {
			p.credential(ctx, "reject", auth, false)
		}
	}
	switch address := Redact(p.endpoint.String()); {
	case isRefusal(err):
		return problem.New("%s does not let you in", address).
			Hint("set up git's credential helper, or put an access token with the right to do this in GILD_TOKEN, and the host that it is for in GILD_TOKEN_HOST")
	case errors.Is(err, transport.ErrRepositoryNotFound):
		return problem.New("%w at %s", errNotThere, address).
			Hint("check the address; a repository is made on the host before the first push")
	}
	return err
}

// token returns the token in the environment, if it is meant for this host and would not travel in the clear.
func (p *hostPeer) token() *githttp.BasicAuth {
	token, host := os.Getenv("GILD_TOKEN"), strings.Trim(p.endpoint.Host, "[]")
	private := p.endpoint.Protocol == "https" || host == "localhost" || net.ParseIP(host).IsLoopback()
	if token == "" || !private || !strings.EqualFold(os.Getenv("GILD_TOKEN_HOST"), host) {
		return nil
	}
	return &githttp.BasicAuth{Username: cmp.Or(p.endpoint.User, "gild"), Password: token}
}

func (p *hostPeer) askGit(ctx context.Context, prompt bool) *githttp.BasicAuth {
	if prompt && !term.IsTerminal(int(os.Stdin.Fd())) {
		return nil
	}
	fields := map[string]string{}
	for line := range strings.Lines(p.credential(ctx, "fill", &githttp.BasicAuth{Username: p.endpoint.User}, prompt)) {
		key, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "=")
		fields[key] = value
	}
	if fields["password"] == "" {
		return nil
	}
	return &githttp.BasicAuth{Username: fields["username"], Password: fields["password"]}
}

// credential runs `git credential` and returns its answer, or "" if there is no git or no answer.
// git is told which repository is meant, so that it takes no folder of a cloned corpus for one.
func (p *hostPeer) credential(ctx context.Context, action string, auth *githttp.BasicAuth, prompt bool) string {
	host := p.endpoint.Host
	if p.endpoint.Port != 0 {
		host += ":" + strconv.Itoa(p.endpoint.Port)
	}
	var request strings.Builder
	for _, field := range [][2]string{{"protocol", p.endpoint.Protocol}, {"host", host},
		{"path", strings.TrimPrefix(p.endpoint.Path, "/")}, {"username", auth.Username}, {"password", auth.Password}} {
		if strings.ContainsAny(field[1], "\r\n\x00") {
			return ""
		}
		if field[1] != "" {
			fmt.Fprintf(&request, "%s=%s\n", field[0], field[1])
		}
	}
	cmd := exec.CommandContext(ctx, "git", "--git-dir", p.store.gitDir, "credential", action)
	cmd.Dir, cmd.Stdin = p.store.gitDir, strings.NewReader(request.String())
	if !prompt {
		cmd.Env = append(os.Environ(), "GIT_TERMINAL_PROMPT=0")
	} else if before, ok := ctx.Value(promptKey{}).(func() func()); ok {
		defer before()()
	}
	answer, _ := cmd.Output() // a failure is no answer
	return string(answer)
}

type promptKey struct{}

// OnPrompt returns a context in which before is called when git may ask the user for a password, and what it returns, after that.
func OnPrompt(ctx context.Context, before func() (after func())) context.Context {
	return context.WithValue(ctx, promptKey{}, before)
}

// sshAuth offers the agent's keys, and then the user's key files that have no passphrase.
// It names no check of the host's key, so go-git uses known_hosts with the algorithms that are listed there.
type sshAuth struct {
	user    string
	signers []ssh.Signer
}

func newSSHAuth(endpoint *transport.Endpoint) (*sshAuth, error) {
	auth := &sshAuth{user: cmp.Or(endpoint.User, gitssh.DefaultSSHConfig.Get(endpoint.Host, "User"), os.Getenv("USER"),
		os.Getenv("USERNAME"), "git")}
	if agent, err := gitssh.NewSSHAgentAuth(auth.user); err == nil {
		auth.signers, _ = agent.Callback() // an agent that fails has no keys
	}
	for _, name := range []string{gitssh.DefaultSSHConfig.Get(endpoint.Host, "IdentityFile"), "~/.ssh/id_ed25519",
		"~/.ssh/id_ecdsa", "~/.ssh/id_rsa"} {
		key, _ := os.ReadFile(expandHome(name)) // most of them are not there
		if signer, err := ssh.ParsePrivateKey(key); err == nil {
			auth.signers = append(auth.signers, signer)
		}
	}
	if len(auth.signers) == 0 {
		return nil, problem.New("there is no ssh key to sign in to %s with", endpoint.Host).
			Hint("start ssh-agent, and give it your key with ssh-add")
	}
	return auth, nil
}

func (a *sshAuth) Name() string   { return gitssh.PublicKeysName }
func (a *sshAuth) String() string { return "the keys of " + a.user }

func (a *sshAuth) ClientConfig() (*ssh.ClientConfig, error) {
	return &ssh.ClientConfig{User: a.user, Auth: []ssh.AuthMethod{ssh.PublicKeys(a.signers...)}}, nil
}

func explainSSH(endpoint *transport.Endpoint, err error) error {
	switch keyErr, isKeyErr := errors.AsType[*knownhosts.KeyError](err); {
	case err == nil:
		return nil
	case isKeyErr && len(keyErr.Want) > 0:
		return problem.New("the key of %s is not the one in %s", endpoint.Host, keyErr.Want[0].Filename).
			Hint("someone may stand between you and it; ask whoever runs it whether its key has changed")
	case isKeyErr || strings.Contains(err.Error(), "known_hosts"):
		return problem.New("%s is not in your known_hosts", endpoint.Host).
			Hint("connect to it once with ssh, and check the fingerprint that it shows")
	case errors.Is(err, transport.ErrRepositoryNotFound) || errors.Is(err, pktline.ErrInvalidPktLen) ||
		errors.Is(err, io.ErrUnexpectedEOF):
		return problem.New("%s does not give you the repository %s", endpoint.Host, endpoint.Path).
			Hint("check the path, and that your account there has the right to do this")
	case strings.Contains(err.Error(), "unable to authenticate"):
		return problem.New("%s accepts none of your ssh keys", endpoint.Host).
			Hint("add your public key to your account there, and the key to the agent with ssh-add")
	}
	return err
}
