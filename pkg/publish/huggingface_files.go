package publish

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/internal/httpclient"
	"github.com/gild-corpus/gild/pkg/problem"
	"github.com/gild-corpus/gild/pkg/release"
	"github.com/gild-corpus/gild/pkg/text"
	"github.com/zeebo/blake3"
)

// hubManifest lists the files that gild put into a dataset repository, as "BLAKE3  path". All others are the owner's.
const hubManifest = ".gild-files"

// hubUpload is a file on its way.
type hubUpload struct {
	path string
	data []byte
	lfs  bool
}

func (u hubUpload) oid() string { return fmt.Sprintf("%x", sha256.Sum256(u.data)) }

func manifestLine(path string, data []byte) string {
	return fmt.Sprintf("%x  %s\n", blake3.Sum256(data), path)
}

// hubUploads returns the files of the release, the manifest last.
func (p *run) hubUploads() ([]hubUpload, error) {
	files := p.built[0].Files
	if p.several() {
		files = release.Together(p.built)
	}
	var uploads []hubUpload
	var manifest []byte
	for _, f := range files {
		data, err := f.Bytes()
		if err != nil {
			return nil, err
		}
		uploads, manifest = append(uploads, hubUpload{path: f.Path, data: data}),
			append(manifest, manifestLine(f.Path, data)...)
	}
	return append(uploads, hubUpload{path: hubManifest, data: manifest}), nil
}

// hubFile returns nil for a file that a revision lacks.
func (p *run) hubFile(ctx context.Context, revision, name string) ([]byte, error) {
	link := "/datasets/" + p.opts.Project + "/resolve/" + url.PathEscape(revision) + "/" + name
	response, err := p.send(ctx, http.MethodGet, link, nil)
	if isGone(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, 8*maxAnswer))
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return nil, httpclient.Passing("reading %s back: %v", name, err)
	}
	return data, nil
}

// hubHolds reports whether a revision has this very release.
func (p *run) hubHolds(ctx context.Context, revision string) (bool, error) {
	uploads, err := p.hubUploads()
	if err != nil {
		return false, err
	}
	manifest, err := p.hubFile(ctx, revision, hubManifest)
	return bytes.Equal(manifest, uploads[len(uploads)-1].data), err
}

type hubCommit struct{ CommitOid, PullRequestURL string }

// commitToHub puts the release in the place of the last one at head, which is a commit or a pull request's ref.
func (p *run) commitToHub(ctx context.Context, branch, head, query string) (made hubCommit, err error) {
	uploads, err := p.hubUploads()
	if err != nil {
		return made, err
	}
	stale, err := p.ownFilesAt(ctx, head)
	if err != nil {
		return made, err
	}
	for part := range slices.Chunk(uploads, 256) {
		if err := p.prepareUploads(ctx, branch, query, part, stale); err != nil {
			return made, err
		}
	}
	header := maps.Clone(p.Request.(object))
	if head != branch {
		header["parentCommit"] = head
	}
	lines := []object{{"key": "header", "value": header}}
	for _, u := range uploads {
		delete(stale, u.path)
		if u.lfs {
			lines = append(lines, object{"key": "lfsFile",
				"value": object{"path": u.path, "algo": "sha256", "oid": u.oid(), "size": len(u.data)}})
		} else {
			content := base64.StdEncoding.EncodeToString(u.data)
			lines = append(lines, object{"key": "file",
				"value": object{"path": u.path, "encoding": "base64", "content": content}})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(stale)) {
		lines = append(lines, object{"key": "deletedFile", "value": object{"path": name}})
	}
	body := rawBody{contentType: "application/x-ndjson"}
	for _, line := range lines {
		data, err := json.Marshal(line)
		if err != nil {
			return made, err
		}
		body.data = append(append(body.data, data...), '\n')
	}
	err = p.call(ctx, http.MethodPost, p.hubAPI()+"/commit/"+url.PathEscape(branch)+query, body, &made)
	return made, err
}

// ownFilesAt returns the paths that gild wrote last. It refuses to go on if the owner has edited the card since.
func (p *run) ownFilesAt(ctx context.Context, revision string) (map[string]bool, error) {
	manifest, err := p.hubFile(ctx, revision, hubManifest)
	if err != nil {
		return nil, err
	}
	own := map[string]bool{}
	for line := range strings.Lines(string(manifest)) {
		if _, name, ok := strings.Cut(strings.TrimSuffix(line, "\n"), "  "); ok {
			own[name], own[hubManifest] = true, true
		}
	}
	card, err := p.hubFile(ctx, revision, tree.Readme)
	if card != nil && !bytes.Contains(manifest, []byte(manifestLine(tree.Readme, card))) {
		return nil, p.ownersFile(tree.Readme)
	}
	return own, err
}

func (p *run) ownersFile(name string) error {
	return problem.New("%s has a %s that gild did not write", p.opts.Project, name).
		Hint("put what you want to keep of it into your own repository, and delete it at %s", p.Page)
}

// prepareUploads asks how to send some files, and sends those that go by LFS.
func (p *run) prepareUploads(ctx context.Context, branch, query string, uploads []hubUpload, own map[string]bool) error {
	var asked []object
	for _, u := range uploads {
		sample := base64.StdEncoding.EncodeToString(u.data[:min(len(u.data), 512)])
		asked = append(asked, object{"path": u.path, "size": len(u.data), "sample": sample})
	}
	var answer struct {
		Files []struct{ Path, UploadMode, Oid string }
	}
	link := p.hubAPI() + "/preupload/" + url.PathEscape(branch) + query
	if err := p.call(ctx, http.MethodPost, link, object{"files": asked}, &answer); err != nil {
		return err
	}
	for _, f := range answer.Files {
		i := slices.IndexFunc(uploads, func(u hubUpload) bool { return u.path == f.Path })
		switch {
		case i < 0:
		case f.Oid != "" && !own[f.Path]:
			return p.ownersFile(f.Path)
		case f.UploadMode == "lfs" && len(uploads[i].data) > 0:
			uploads[i].lfs = true
			if err := p.sendByLFS(ctx, uploads[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

type lfsAction struct {
	Href   string
	Header map[string]string
}

func (p *run) sendByLFS(ctx context.Context, u hubUpload) error {
	const lfsType = "application/vnd.git-lfs+json"
	named := object{"oid": u.oid(), "size": len(u.data)}
	request := object{"operation": "upload", "transfers": []string{"basic", "multipart"}, "hash_algo": "sha256",
		"objects": []object{named}}
	var answer struct {
		Objects []struct {
			Actions struct{ Upload, Verify *lfsAction }
			Error   *struct{ Message string }
		}
	}
	batch := *p.client
	batch.Headers = map[string]string{"Accept": lfsType}
	link := "/datasets/" + p.opts.Project + ".git/info/lfs/objects/batch"
	if err := batch.call(ctx, http.MethodPost, link, rawBody{lfsType, text.JSON(request)}, &answer); err != nil {
		return err
	}
	if len(answer.Objects) != 1 || answer.Objects[0].Error != nil {
		return problem.New("the host does not take %s: %s", u.path, p.Redact(string(text.JSON(answer.Objects)))).
			Hint("check the repository's quota, and run this command again")
	}
	actions := answer.Objects[0].Actions
	if actions.Upload == nil { // the host has these bytes already
		return nil
	}
	if err := p.putLFS(ctx, *actions.Upload, u); err != nil || actions.Verify == nil {
		return err
	}
	return p.call(ctx, http.MethodPost, actions.Verify.Href, named, nil)
}

// putLFS sends bytes to the storage that the host names, whole or in parts, and never with the token.
func (p *run) putLFS(ctx context.Context, to lfsAction, u hubUpload) error {
	storage := p.network.client()
	size, _ := strconv.Atoi(to.Header["chunk_size"])
	if size <= 0 {
		return storage.call(ctx, http.MethodPut, to.Href, rawBody{"application/octet-stream", u.data}, nil)
	}
	links := map[int]string{}
	for key, link := range to.Header {
		if n, err := strconv.Atoi(key); err == nil {
			links[n] = link
		}
	}
	var parts []object
	for part := range slices.Chunk(u.data, size) {
		number := len(parts) + 1
		response, err := storage.send(ctx, http.MethodPut, links[number], rawBody{"application/octet-stream", part})
		if err != nil {
			return err
		}
		parts = append(parts, object{"partNumber": number, "etag": response.Header.Get("ETag")})
		_ = response.Body.Close() // the header is the answer
	}
	return storage.call(ctx, http.MethodPost, to.Href, object{"oid": u.oid(), "parts": parts}, nil)
}
