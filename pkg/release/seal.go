package release

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/zeebo/blake3"

	"github.com/gild-corpus/gild/pkg/format"
	"github.com/gild-corpus/gild/pkg/format/tree"
)

// sealedRest holds all that belongs to no one text, under a key from all of them.
const sealedRest = sealedFolder + "rest"

// A sealSlot is one of the texts that open a document: the version's own, and the one that its history started with.
type sealSlot struct {
	// note is where the document states the text's hash, and suffix ends the name of the sealed file.
	note, suffix string
}

var (
	currentSlot  = sealSlot{"textHash", ".text"}
	originalSlot = sealSlot{"originalTextHash", ".original"}
)

// path returns the sealed file that goes with a document's file.
func (s sealSlot) path(documentPath string) string {
	return sealedFolder + strings.TrimSuffix(strings.TrimPrefix(documentPath, tree.Folder+"/"), ".ttl") + s.suffix
}

// textHash is published. It is BLAKE3, and keys come from SHA-256, so it tells nothing about a key.
func textHash(squeezed string) string {
	sum := blake3.Sum256([]byte(squeezed))
	return hex.EncodeToString(sum[:])
}

// secret is what the keys of a sealed file are derived from.
type secret [sha256.Size]byte

func secretOf(squeezed string) secret {
	mac := hmac.New(sha256.New, []byte("gild sealed text 1"))
	mac.Write([]byte(squeezed))
	return secret(mac.Sum(nil))
}

// join makes s the secret of one more text. The order of the texts does not matter, and a repeated one does not cancel out.
func (s *secret) join(other secret) {
	carry := 0
	for i, b := range sha256.Sum256(other[:]) {
		carry += int(s[i]) + int(b)
		s[i], carry = byte(carry), carry>>8
	}
}

// keys returns the cipher of the file at a path, and the key that its nonce is made with.
func (s secret) keys(path string) (cipher.AEAD, []byte, error) {
	key, err := hkdf.Expand(sha256.New, s[:], path, 64)
	if err != nil {
		return nil, nil, err
	}
	block, err := aes.NewCipher(key[:32])
	if err != nil {
		return nil, nil, err
	}
	aead, err := cipher.NewGCM(block)
	return aead, key[32:], err
}

// seal encrypts a value. The nonce is a keyed hash of the content, so that a
// version always gives the same bytes, and two contents never share one.
func (s secret) seal(path string, value any) ([]byte, error) {
	aead, nonceKey, err := s.keys(path)
	if err != nil {
		return nil, err
	}
	var plain bytes.Buffer
	compressor, err := flate.NewWriter(&plain, flate.BestSpeed)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(json.NewEncoder(compressor).Encode(value), compressor.Close()); err != nil {
		return nil, err
	}
	mac := hmac.New(sha256.New, nonceKey)
	mac.Write(plain.Bytes())
	nonce := mac.Sum(nil)[:aead.NonceSize()]
	return aead.Seal(bytes.Clone(nonce), nonce, plain.Bytes(), nil), nil
}

var errSeal = errors.New("the sealed file is missing or damaged")

// open is the inverse of seal.
func (s secret) open(path string, sealed []byte, value any) error {
	aead, _, err := s.keys(path)
	if err != nil {
		return err
	}
	if len(sealed) < aead.NonceSize() {
		return errSeal
	}
	plain, err := aead.Open(nil, sealed[:aead.NonceSize()], sealed[aead.NonceSize():], nil)
	if err != nil || json.NewDecoder(io.LimitReader(flate.NewReader(bytes.NewReader(plain)),
		format.MaxFileInMemory)).Decode(value) != nil {
		return errSeal
	}
	return nil
}
