package store

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	gitconfig "github.com/go-git/go-git/v5/plumbing/format/config"

	"github.com/gild-corpus/gild/pkg/problem"
)

// Setting is a key of the repository's configuration, such as remote.origin.url, with its value.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Settings returns what the repository's own configuration has in a section's subsections, in its order.
func (s *Store) Settings(section string) ([]Setting, error) {
	config, err := readConfig(s.configPath())
	if err != nil {
		return nil, err
	}
	var settings []Setting
	for _, sub := range config.Section(section).Subsections {
		for _, option := range sub.Options {
			settings = append(settings, Setting{section + "." + sub.Name + "." + strings.ToLower(option.Key), option.Value})
		}
	}
	return settings, nil
}

// Configure replaces a subsection of the repository's configuration, such as
// remote.origin, with settings; none removes it. All other lines stay as they
// are. Unlike refs it changes at once, and is not in the journal.
func (tx *Tx) Configure(ctx context.Context, section, subsection string, settings ...Setting) error {
	fresh := gitconfig.New()
	for _, s := range settings {
		if strings.ContainsAny(subsection+s.Value, "\n\r\x00") {
			return problem.New("%s cannot hold a line break", s.Key).Hint("type it on one line")
		}
		_, _, option := splitKey(s.Key)
		fresh.AddOption(section, subsection, option, s.Value)
	}
	return tx.rewrite(ctx, tx.w.configPath(), func(old []byte) ([]byte, error) {
		var kept bytes.Buffer
		dropping := false
		for line := range bytes.Lines(old) {
			if header := bytes.TrimSpace(line); bytes.HasPrefix(header, []byte("[")) {
				parsed := gitconfig.New()
				dropping = gitconfig.NewDecoder(bytes.NewReader(header)).Decode(parsed) == nil &&
					parsed.Section(section).HasSubsection(subsection)
			}
			if !dropping {
				kept.Write(line)
			}
		}
		err := gitconfig.NewEncoder(&kept).Encode(fresh)
		return kept.Bytes(), err
	})
}

// AddAttributes adds the lines that it lacks to .git/info/attributes, which holds
// for this repository alone. Like Configure, it changes at once.
func (tx *Tx) AddAttributes(ctx context.Context, lines ...string) error {
	return tx.rewrite(ctx, filepath.Join(tx.w.commonDir, "info", "attributes"), func(data []byte) ([]byte, error) {
		for _, line := range lines {
			if !slices.Contains(strings.Split(string(data), "\n"), line) {
				data = append(append(data, line...), '\n')
			}
		}
		return data, nil
	})
}

// rewrite changes one of git's text files under its lock. The old content ends in a line break.
func (tx *Tx) rewrite(ctx context.Context, name string, change func(old []byte) ([]byte, error)) error {
	if name == tx.w.configPath() { // git locks no other
		if err := tx.w.lock(ctx, name); err != nil {
			return cannotWrite(err)
		}
	}
	data, err := readOptional(name)
	if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		data = append(data, '\n')
	}
	if err == nil {
		data, err = change(data)
	}
	if err == nil {
		err = tx.w.replaceKeepingMode(name, data)
	}
	if err != nil {
		return cannotWrite(err)
	}
	return nil
}

// replaceKeepingMode is replace for a file that may have been made private, since it can hold a password.
func (w *writer) replaceKeepingMode(name string, data []byte) error {
	perm, temporary := fs.FileMode(0o666), w.temporary()
	if info, err := os.Stat(name); err == nil {
		perm = info.Mode().Perm()
	}
	if err := writeSynced(temporary, data, perm); err != nil {
		return err
	}
	return renameSynced(temporary, name)
}
