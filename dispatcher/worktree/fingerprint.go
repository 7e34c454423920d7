package worktree

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"andon/internal/secret"
)

// fingerprint recognizes a secret without holding it. A later run has other secrets, and must not commit this one.
type fingerprint struct {
	// Start has the first two bytes, which spare nearly all positions in a file from being hashed.
	Start  []byte `json:"start"`
	Length int    `json:"length"`
	Digest string `json:"digest"`
}

func fingerprintOf(value []byte) fingerprint {
	return fingerprint{value[:min(2, len(value))], len(value), fmt.Sprintf("%x", sha256.Sum256(value))}
}

// findIn returns the secret if the data has it, and otherwise "".
func (f fingerprint) findIn(data []byte) string {
	for {
		at := bytes.Index(data, f.Start)
		if at < 0 || len(data)-at < f.Length {
			return ""
		}
		if candidate := data[at : at+f.Length]; fingerprintOf(candidate).Digest == f.Digest {
			return string(candidate)
		}
		data = data[at+1:]
	}
}

// secretsIn returns those of this run's secrets, and of the secrets that earlier runs left, which a stream has.
func (c *card) secretsIn(source io.Reader) ([]string, error) {
	overlap := 0
	for _, value := range c.Secrets {
		overlap = max(overlap, len(value))
	}
	for _, f := range c.record.Secrets {
		overlap = max(overlap, f.Length)
	}
	var found []string
	var window bytes.Buffer
	for overlap > 0 {
		_, err := io.CopyN(&window, source, 1<<20)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		for _, value := range c.Secrets {
			if bytes.Contains(window.Bytes(), []byte(value)) {
				found = append(found, value)
			}
		}
		for _, f := range c.record.Secrets {
			if value := f.findIn(window.Bytes()); value != "" {
				found = append(found, value)
			}
		}
		if errors.Is(err, io.EOF) {
			break
		}
		window.Next(max(0, window.Len()-overlap))
	}
	return slices.Compact(slices.Sorted(slices.Values(found))), nil
}

// maskAll also masks the secrets that earlier runs left.
func (c *card) maskAll(text string) string {
	found, _ := c.secretsIn(strings.NewReader(text))
	return secret.NewSet(found...).Mask(text)
}

// scanFile returns the reason why a changed file cannot be committed, or "". It remembers any secret that it finds.
func (c *card) scanFile(ctx context.Context, f change) reason {
	content, err := openEntry(filepath.Join(c.Worktree, f.path))
	if err != nil {
		return unreadable
	}
	defer content.Close()
	found, err := c.secretsIn(io.MultiReader(strings.NewReader(f.path+"\x00"), content))
	if err != nil {
		return unreadable
	}
	if len(found) > 0 && !f.isNew() {
		// A value that the file already had, such as a development password, is not this change's to answer for.
		before, _ := c.repo().blob(ctx, f.id)
		before = f.path + "\x00" + before
		found = slices.DeleteFunc(found, func(value string) bool { return strings.Contains(before, value) })
	}
	if len(found) == 0 {
		return ""
	}
	c.record.rememberSecrets(found)
	return holdsSecret
}

func (r *record) rememberSecrets(values []string) {
	for _, value := range values {
		mark := fingerprintOf([]byte(value))
		if !slices.ContainsFunc(r.Secrets, func(f fingerprint) bool { return f.Digest == mark.Digest }) {
			r.Secrets = append(r.Secrets, mark)
		}
	}
}

// openEntry returns what git would store for a path: a file's content, or a link's target.
func openEntry(path string) (io.ReadCloser, error) {
	if isFile(path) {
		return os.Open(path)
	}
	target, err := os.Readlink(path)
	return io.NopCloser(strings.NewReader(target)), err
}
