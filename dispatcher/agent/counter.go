package agent

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"
)

// counter follows a stored conversation as it grows, and keeps its tally. It reads only what has been appended.
type counter struct {
	format storeFormat
	store  *os.Root
	id     string

	tally
	// hasReply is true if the conversation holds anything from the model.
	hasReply bool
	replies  map[string]tokens

	files    []string
	listedAt time.Time
	read     map[string]position
	readSize int64
	lines    *bufio.Reader
}

// position is how far a file has been read.
type position struct {
	file   fs.FileInfo
	offset int64
}

// listInterval is how often a counter looks for new files, which takes long in a store that has many conversations.
const listInterval = 3 * time.Second

func newCounter(format storeFormat, store *os.Root) *counter {
	return &counter{
		format:  format,
		store:   store,
		replies: map[string]tokens{},
		read:    map[string]position{},
		lines:   bufio.NewReaderSize(nil, maxLineSize),
	}
}

// update reads what is new in a conversation. Unless it is thorough, it may miss a subagent that has just started.
func (c *counter) update(id string, thorough bool) {
	if id == "" {
		return
	}
	interval := listInterval
	if len(c.files) == 0 {
		interval /= 10
	}
	if thorough || id != c.id || time.Since(c.listedAt) >= interval {
		c.id, c.files, c.listedAt = id, c.format.filesOf(c.store, id), time.Now()
	}
	for i, name := range c.files {
		if strings.HasSuffix(name, ".jsonl") {
			c.readFile(name, i == 0)
		}
	}
}

// readFile reads a file's new lines, and leaves an unfinished one for later. A file that cannot be read adds nothing.
func (c *counter) readFile(name string, isMain bool) {
	file, info, err := openRegular(c.store.OpenFile, name)
	if err != nil {
		return
	}
	defer file.Close()
	at := c.read[name]
	// A file that has been rewritten is read again, which is safe because each reply counts once.
	if !os.SameFile(at.file, info) || info.Size() < at.offset {
		at = position{file: info}
	}
	c.lines.Reset(io.NewSectionReader(file, at.offset, maxStoreSize-c.readSize))
	for c.readSize < maxStoreSize {
		line, err := c.lines.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			break
		}
		c.count(c.format.parse(line), isMain) // The parts of a line that is too long are not valid, and add nothing.
		at.offset += int64(len(line))
		c.readSize += int64(len(line))
	}
	c.read[name] = at
}

func (c *counter) count(line storedLine, isMain bool) {
	c.hasReply = c.hasReply || (line.fromModel && isMain)
	if line.saved.HasTokens && isMain {
		c.Saved = line.saved
	}
	if line.tokens != (tokens{}) {
		known := c.replies[line.reply]
		c.replies[line.reply] = known.atLeast(line.tokens)
		c.Replies = c.Replies.plus(line.tokens.minus(known))
	}
}
