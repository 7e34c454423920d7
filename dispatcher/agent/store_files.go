package agent

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"andon/internal/secret"
)

// moveFiles moves files to the same names in another store, which may be on another disk.
// If it is killed, each file is whole in at least one of them. The first file moves last, as it leads to the others.
func moveFiles(from, to *os.Root, names []string) error {
	left := int64(maxStoreSize)
	for _, name := range slices.Backward(names) {
		if err := copyFile(from, to, name, nil, &left); err != nil {
			return err
		}
		if err := from.Remove(name); err != nil {
			return err
		}
	}
	return nil
}

// removeEmptyFolders removes a folder and those above it, up to the first that is not empty.
func removeEmptyFolders(store *os.Root, folder string) {
	for folder != "." && store.Remove(folder) == nil {
		folder = path.Dir(folder)
	}
}

// maskFiles masks secrets in all files of a store, and removes any link or pipe that the agent has left there.
func maskFiles(store *os.Root, secrets secret.Set) error {
	names, err := filesUnder(store, ".")
	if err != nil {
		return err
	}
	secrets = withEscaped(secrets)
	left := int64(maxStoreSize)
	for _, name := range names {
		info, err := store.Lstat(name)
		if err == nil && info.Mode().IsRegular() && !strings.HasSuffix(name, partSuffix) {
			err = copyFile(store, store, name, secrets, &left)
		} else {
			err = store.RemoveAll(name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// withEscaped adds the form that each secret has in JSON, because a stored string often holds JSON of its own.
func withEscaped(secrets secret.Set) secret.Set {
	all := slices.Clone(secrets)
	for _, value := range secrets {
		var quoted strings.Builder
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // A string cannot fail to encode.
		all = append(all, strings.TrimSuffix(quoted.String()[1:], "\"\n"))
	}
	slices.Sort(all)
	return secret.NewSet(slices.Compact(all)...)
}

// partSuffix ends the name of a copy that is not yet whole.
const partSuffix = ".andon-part"

// copyFile copies a file atomically, with secrets masked, and takes its size from the bytes that are left to copy.
func copyFile(from, to *os.Root, name string, secrets secret.Set, left *int64) error {
	source, info, err := openRegular(from.OpenFile, name)
	if err != nil {
		return err
	}
	defer source.Close()
	if *left -= info.Size(); *left < 0 {
		return errTooLarge
	}
	if err := to.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	part := name + partSuffix
	if err := to.RemoveAll(part); err != nil {
		return err
	}
	target, err := to.OpenFile(part, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	err = copyMasked(target, io.LimitReader(source, info.Size()), secrets)
	if err := errors.Join(err, target.Close()); err != nil {
		return errors.Join(err, to.Remove(part))
	}
	return to.Rename(part, name)
}

// copyMasked masks the strings in each line of JSON, so that it stays valid, and masks all else as plain text.
func copyMasked(target io.Writer, source io.Reader, secrets secret.Set) error {
	if len(secrets) == 0 {
		_, err := io.Copy(target, source)
		return err
	}
	buffered := bufio.NewWriter(target)
	masked := secrets.Writer(buffered)
	lines := bufio.NewReaderSize(source, maxLineSize)
	for {
		line, readErr := lines.ReadSlice('\n')
		if mayHoldSecret(line, secrets) && json.Valid(line) {
			line = secrets.MaskJSON(line)
		}
		if _, err := masked.Write(line); err != nil {
			return err
		}
		if errors.Is(readErr, io.EOF) {
			return errors.Join(masked.Flush(), buffered.Flush())
		}
		if readErr != nil && !errors.Is(readErr, bufio.ErrBufferFull) {
			return readErr
		}
	}
}

// mayHoldSecret saves the time to parse most lines. Escapes and colour codes can hide a secret from a plain search.
func mayHoldSecret(line []byte, secrets secret.Set) bool {
	return bytes.Contains(line, []byte(`\u`)) || slices.ContainsFunc(secrets, func(value string) bool {
		return strings.Contains(value, `\`) || bytes.Contains(line, []byte(value))
	})
}
