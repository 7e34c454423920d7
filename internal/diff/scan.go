package diff

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
)

const (
	// fileHeader starts each file. No line of content can, because each has a sign or a space before it.
	fileHeader = "diff --git "
	// cutNote is the last line of a patch that the first release has cut.
	cutNote = "[andon: the diff is cut here"
)

// Scan lists the files of a patch.
func Scan(patch io.Reader) (Index, error) {
	var index Index
	s := scanner{emit: func(file File, _ []byte) { index.Files = append(index.Files, file) }}
	err := s.scan(patch)
	index.Cut = s.cut
	return index, err
}

// scanner splits a patch into files. Its memory does not grow with the length of a line or of a file.
type scanner struct {
	// emit gets each file, with its text if that is no longer than maxText.
	emit    func(file File, text []byte)
	maxText int64

	offset  int64
	started bool
	header  string
	file    File
	text    []byte
	inHunks bool
	cut     bool
}

func (s *scanner) scan(patch io.Reader) error {
	// The buffer holds the longest header, which has two paths with every byte escaped.
	reader := bufio.NewReaderSize(patch, 64<<10)
	atLineStart := true
	for {
		piece, err := reader.ReadSlice('\n')
		if atLineStart && len(piece) > 0 {
			s.readLine(piece)
		}
		s.offset += int64(len(piece))
		if s.started && s.offset-s.file.Offset <= s.maxText {
			s.text = append(s.text, piece...)
		}
		atLineStart = err == nil
		switch {
		case errors.Is(err, io.EOF):
			s.endFile()
			return nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return err
		}
	}
}

// readLine reads a line, or the start of a long one.
func (s *scanner) readLine(line []byte) {
	switch {
	case bytes.HasPrefix(line, []byte(fileHeader)):
		s.startFile(strings.TrimSuffix(string(line), "\n"))
	case bytes.HasPrefix(line, []byte(cutNote)):
		s.cut = true
	case s.inHunks || line[0] == '@':
		s.inHunks = true
		s.file.count(kindOf(line[0]))
	default:
		s.file.readHeader(strings.TrimSuffix(string(line), "\n"))
	}
}

func (s *scanner) startFile(header string) {
	s.inHunks = false
	if header == s.header {
		return // Git writes a file that becomes a link, or the reverse, as a deletion and then a new file.
	}
	s.endFile()
	s.started = true
	s.header = header
	s.file = File{rawPath: pathInHeader(strings.TrimPrefix(header, fileHeader)), Offset: s.offset}
	s.text = nil
}

func (s *scanner) endFile() {
	if !s.started {
		return
	}
	s.file.Path = DisplayPath(s.file.rawPath)
	s.file.Size = s.offset - s.file.Offset
	if s.file.Size > s.maxText {
		s.text = nil
	}
	s.emit(s.file, s.text)
}

func (f *File) count(kind Kind) {
	switch kind {
	case "":
		return
	case Added:
		f.Added++
	case Removed:
		f.Removed++
	}
	f.Lines++
}

// readHeader reads one of the lines that come before a file's first hunk.
func (f *File) readHeader(line string) {
	lastWord := line[strings.LastIndexByte(line, ' ')+1:]
	if from, found := strings.CutPrefix(line, "rename from "); found {
		f.OldPath = DisplayPath(unquote(from))
	}
	if to, found := strings.CutPrefix(line, "rename to "); found {
		f.rawPath = unquote(to)
	}
	switch {
	case strings.HasPrefix(line, "old mode "), strings.HasPrefix(line, "deleted file mode "):
		f.OldMode = lastWord
	case strings.HasPrefix(line, "new mode "), strings.HasPrefix(line, "new file mode "):
		f.Mode = lastWord
	case strings.HasPrefix(line, "Binary files "):
		f.Binary = true
	}
}
