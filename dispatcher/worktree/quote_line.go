package worktree

import (
	"bytes"
	"context"
	"strings"

	"andon/internal/fault"
	"andon/internal/text"
)

// QuoteLine returns a line of a file in a commit, with secrets masked. Lines count from 1.
func (g Git) QuoteLine(ctx context.Context, repository, commit, path string, line int) (string, error) {
	git := g.in(repository)
	found, err := git.commitOf(ctx, commit)
	if err != nil {
		return "", err
	}
	if found == "" {
		return "", fault.New(fault.Invalid, "the repository no longer has the card's commit")
	}
	missing := fault.New(fault.Invalid, "the card's commit has no file %s", text.Quote(path))
	if strings.Contains(path, "\x00") {
		return "", missing
	}
	finder := lineFinder{wanted: line}
	err = git.stream(ctx, &finder, "cat-file", "blob", commit+":"+path)
	if exitCode(err) > 0 {
		return "", missing
	}
	if err != nil {
		return "", err
	}
	if finder.found == nil {
		return "", fault.New(fault.Invalid, "%s has no line %d", text.Quote(path), line)
	}
	quoted := lineByLine(g.Secrets).Mask(strings.TrimRight(string(finder.found), "\r\n"))
	return text.Truncate(strings.ToValidUTF8(quoted, "\uFFFD"), maxQuotedCharacters), nil
}

const (
	maxQuotedCharacters = 2000
	// maxLineBytes is far more than is quoted, so that no secret is cut in two before it is masked.
	maxLineBytes = 1 << 20
)

// lineFinder keeps one of the lines that are written to it.
type lineFinder struct {
	wanted, ended int
	found         []byte
}

func (f *lineFinder) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		if f.ended+1 == f.wanted && len(f.found) < maxLineBytes {
			f.found = append(f.found, part...)
		}
		if part[len(part)-1] == '\n' {
			f.ended++
		}
	}
	return len(p), nil
}
