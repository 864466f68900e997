package store

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"
	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"
	gitssh "github.com/go-git/go-git/v5/plumbing/transport/ssh"

	"github.com/gild-corpus/gild/pkg/problem"
)

// hostPeer is a repository behind git's protocol, over http, https or ssh. No other kind of address is followed, since some run commands.
type hostPeer struct {
	store    *Store
	endpoint *transport.Endpoint
	pushing  bool
	session  transport.Session
	offered  *capability.List
}

func newHostPeer(s *Store, address string, push bool) (*hostPeer, error) {
	endpoint, err := transport.NewEndpoint(address)
	_, afterColon, _ := strings.Cut(address, ":")
	if err != nil || strings.HasPrefix(afterColon, ":") ||
		endpoint.Protocol != "ssh" && endpoint.Protocol != "http" && endpoint.Protocol != "https" {
		return nil, problem.New("gild cannot reach %q", Redact(address)).
			Hint("give a path, https://HOST/PATH, ssh://USER@HOST/PATH or USER@HOST:PATH")
	}
	return &hostPeer{store: s, endpoint: endpoint, pushing: push}, nil
}

func (p *hostPeer) close() error {
	if p.session == nil {
		return nil
	}
	return p.session.Close()
}

func (p *hostPeer) list(ctx context.Context) (listing Listing, err error) {
	if p.endpoint.Protocol == "ssh" {
		auth, err := newSSHAuth(p.endpoint)
		if err == nil {
			listing, err = p.open(ctx, gitssh.DefaultClient, auth)
		}
		return listing, explainSSH(p.endpoint, err)
	}
	if bundle := p.store.caBundle(); bundle != "" {
		if p.endpoint.CaBundle, err = os.ReadFile(bundle); err != nil {
			return listing, problem.New("cannot read the certificates: %w", err).
				Hint("correct GIT_SSL_CAINFO or http.sslCAInfo")
		}
	}
	err = p.signIn(ctx, func(auth transport.AuthMethod) (err error) {
		listing, err = p.open(ctx, githttp.DefaultClient, auth)
		return err
	})
	return listing, err
}

func (s *Store) caBundle() string {
	if name := os.Getenv("GIT_SSL_CAINFO"); name != "" {
		return name
	}
	return expandHome(s.Config("http.sslcainfo"))
}

func (p *hostPeer) open(ctx context.Context, client transport.Transport, auth transport.AuthMethod) (Listing, error) {
	listing := Listing{Refs: map[string]ID{}}
	var session transport.Session
	var err error
	if p.pushing {
		session, err = client.NewReceivePackSession(p.endpoint, auth)
	} else {
		session, err = client.NewUploadPackSession(p.endpoint, auth)
	}
	if err != nil {
		return listing, err
	}
	p.session = session
	advertised, err := session.AdvertisedReferencesContext(ctx)
	if errors.Is(err, transport.ErrEmptyRemoteRepository) && !p.pushing {
		return listing, nil
	} else if err != nil {
		return listing, err
	}
	p.offered = advertised.Capabilities
	for name, id := range advertised.References {
		listing.Refs[name] = ID(id)
	}
	for _, link := range p.offered.Get(capability.SymRef) {
		if target, ok := strings.CutPrefix(link, "HEAD:"); ok {
			listing.Head = target
		}
	}
	return listing, nil
}

// maxHaves is how many commits a fetch tells the host about, beyond the tips.
const maxHaves = 256

func (p *hostPeer) fetch(ctx context.Context, tx *Tx, wants, tips []ID) error {
	request := packp.NewUploadPackRequestFromCapabilities(p.offered)
	for _, id := range wants {
		request.Wants = append(request.Wants, plumbing.Hash(id))
	}
	if err := p.addHaves(request, tips); err != nil {
		return err
	}
	session, _ := p.session.(transport.UploadPackSession)
	response, err := session.UploadPack(ctx, request)
	if err != nil {
		return err
	}
	defer response.Close() //nolint:errcheck // the pack's own checksum says whether all came
	var pack io.Reader = response
	if request.Capabilities.Supports(capability.Sideband64k) {
		pack = sideband.NewDemuxer(sideband.Sideband64k, response)
	} else if request.Capabilities.Supports(capability.Sideband) {
		pack = sideband.NewDemuxer(sideband.Sideband, response)
	}
	return tx.w.takePack(ctx, pack)
}

// addHaves tells the host what is here, so that it sends only the rest.
func (p *hostPeer) addHaves(request *packp.UploadPackRequest, tips []ID) error {
	var commits []ID
	isTip := map[ID]bool{}
	for _, id := range tips {
		if commit, _, err := p.store.Peel(id); err == nil && !commit.IsZero() {
			commits, isTip[commit] = append(commits, commit), true
		}
	}
	log, err := p.store.Log(commits...)
	for i, c := range log {
		if i < maxHaves || isTip[c.ID] && len(request.Haves) < 2*maxHaves { // more would fill the pipe while the host answers
			request.Haves = append(request.Haves, plumbing.Hash(c.ID))
		}
	}
	shallow, _ := os.ReadFile(filepath.Join(p.store.commonDir, "shallow")) // most repositories have none
	for digits := range strings.FieldsSeq(string(shallow)) {
		request.Shallows = append(request.Shallows, plumbing.NewHash(digits))
		err = errors.Join(err, request.Capabilities.Set(capability.Shallow))
	}
	return err
}

func (p *hostPeer) push(ctx context.Context, tx *Tx, objects []ID, updates []RefUpdate) (map[string]string, error) {
	pack, packer := io.Pipe()
	packed := make(chan error, 1)
	go func() {
		err := tx.w.writePack(ctx, packer, objects, p.offered.Supports(capability.OFSDelta))
		packer.CloseWithError(err)
		packed <- err
	}()
	request := packp.NewReferenceUpdateRequestFromCapabilities(p.offered)
	request.Packfile = pack
	for _, u := range updates {
		request.Commands = append(request.Commands,
			&packp.Command{Name: plumbing.ReferenceName(u.Name), Old: plumbing.Hash(u.Old), New: plumbing.Hash(u.New)})
	}
	for _, wanted := range []capability.Capability{capability.Sideband64k, capability.Atomic} {
		if p.offered.Supports(wanted) {
			_ = request.Capabilities.Set(wanted) // it takes no value
		}
	}
	var said bytes.Buffer
	request.Progress = &said
	session, _ := p.session.(transport.ReceivePackSession)
	report, err := session.ReceivePack(ctx, request)
	_ = pack.Close() // ends the packing, if the host stopped reading
	if packErr := <-packed; errors.Is(packErr, ErrDamaged) {
		return nil, packErr
	}
	if report == nil || report.UnpackStatus != "ok" {
		return nil, err
	}
	declined := map[string]string{}
	for _, status := range report.CommandStatuses {
		if status.Error() != nil {
			declined[status.ReferenceName.String()] = strings.TrimSuffix(status.Status+": "+
				strings.Join(strings.Fields(said.String()), " "), ": ")
		}
	}
	return declined, nil
}
