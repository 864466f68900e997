//go:build unix

package main

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/gild-corpus/gild/fixtures/testenv"
)

// TestGitea runs the stories in testdata/gitea against a real host on loopback.
// They have $HTTPS and $SSH, $TOKEN, $AGENT (a socket), $HOST_KEY and $OTHER_KEY
// (lines for known_hosts), $KEY_FILE, and the command `api METHOD PATH JSON`.
func TestGitea(t *testing.T) {
	testenv.Program(t, "gitea")
	testenv.Program(t, "git")
	t.Parallel()
	host := startGitea(t)
	socket, keyFile, public := startAgent(t, host.dir)
	must(t, host.call("POST", "user/keys", fmt.Sprintf(`{"title": "test", "key": %q}`, public)))
	hostKey, err := os.ReadFile(filepath.Join(host.dir, "host_key.pub"))
	must(t, err)

	params := scriptParams("testdata/gitea")
	setUp, known := params.Setup, fmt.Sprintf("[127.0.0.1]:%d ", host.ssh)
	params.Setup = func(env *testscript.Env) error {
		env.Vars = append(env.Vars, fmt.Sprintf("HTTPS=https://127.0.0.1:%d", host.https), fmt.Sprintf("SSH=ssh://git@127.0.0.1:%d", host.ssh),
			"CERTIFICATE="+filepath.Join(host.dir, "cert.pem"), "TOKEN="+host.token, "AGENT="+socket, "KEY_FILE="+keyFile,
			"HOST_KEY="+known+strings.TrimSpace(string(hostKey)), "OTHER_KEY="+known+otherRSAKey(t))
		return setUp(env)
	}
	params.Cmds = maps.Clone(params.Cmds)
	params.Cmds["api"] = func(ts *testscript.TestScript, _ bool, args []string) { ts.Check(host.call(args[0], args[1], args[2])) }
	testscript.Run(t, params)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type giteaHost struct {
	dir, token string
	https, ssh int
	client     *http.Client
}

func freePort(t *testing.T) int {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	address, _ := listener.Addr().(*net.TCPAddr)
	must(t, listener.Close())
	return address.Port
}

func startGitea(t *testing.T) *giteaHost {
	dir, err := os.MkdirTemp("", "gitea") // t.TempDir is closed to the user that Gitea may run as
	must(t, err)
	host := &giteaHost{dir: dir, https: freePort(t), ssh: freePort(t)}
	var log bytes.Buffer
	cmd := exec.Command("bash", filepath.Join(testenv.Root(), "fixtures", "gitea", "start.sh"), dir, fmt.Sprint(host.https), fmt.Sprint(host.ssh))
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &log, &log, &syscall.SysProcAttr{Setpgid: true}
	must(t, cmd.Start())
	ended := make(chan struct{})
	go func() { _ = cmd.Wait(); close(ended) }()
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		<-ended
		if t.Failed() {
			t.Log(log.String())
		}
		_ = os.RemoveAll(dir)
	})
	for deadline := time.After(3 * time.Minute); !host.ready(); {
		select {
		case <-ended:
			t.Fatal("Gitea has ended")
		case <-deadline:
			t.Fatal("Gitea does not answer")
		case <-time.After(100 * time.Millisecond):
		}
	}
	return host
}

func (h *giteaHost) ready() bool {
	token, _ := os.ReadFile(filepath.Join(h.dir, "token"))
	certificate, _ := os.ReadFile(filepath.Join(h.dir, "cert.pem"))
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(certificate)
	h.token, h.client = strings.TrimSpace(string(token)), &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}}
	return h.token != "" && h.call("GET", "user", "") == nil
}

func (h *giteaHost) call(method, path, body string) error {
	request, err := http.NewRequest(method, fmt.Sprintf("https://127.0.0.1:%d/api/v1/%s", h.https, path), strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Authorization": {"token " + h.token}, "Content-Type": {"application/json"}}
	response, err := h.client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if answer, _ := io.ReadAll(response.Body); response.StatusCode >= 300 {
		return fmt.Errorf("%s %s: %s: %s", method, path, response.Status, answer)
	}
	return nil
}

// startAgent serves a new key from an ssh agent, and writes it to a file too.
func startAgent(t *testing.T, dir string) (socket, keyFile, public string) {
	_, key, err := ed25519.GenerateKey(nil)
	must(t, err)
	keys := agent.NewKeyring()
	must(t, keys.Add(agent.AddedKey{PrivateKey: key}))
	socket, keyFile = filepath.Join(dir, "agent"), filepath.Join(dir, "user_key")
	listener, err := net.Listen("unix", socket)
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			go func() { _ = agent.ServeAgent(keys, connection) }()
		}
	}()
	block, err := ssh.MarshalPrivateKey(key, "")
	must(t, err)
	must(t, os.WriteFile(keyFile, pem.EncodeToMemory(block), 0o600))
	return socket, keyFile, authorizedKey(t, key.Public())
}

func otherRSAKey(t *testing.T) string {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	return authorizedKey(t, key.Public())
}

func authorizedKey(t *testing.T, key any) string {
	public, err := ssh.NewPublicKey(key)
	must(t, err)
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(public)))
}
