package agent

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// HasYetToRead reports whether the stored conversation of a run that is going on shows that its model has not replied
// since it was sent some words. It is false if the conversation cannot tell, so that a new format blocks no card.
func HasYetToRead(o Options, words string) bool {
	c, err := reopenConversation(o)
	if err != nil {
		return false
	}
	defer c.closeFolders()
	files := c.format.filesOf(c.live, c.ID())
	if len(files) == 0 {
		return false
	}
	file, _, err := openRegular(c.live.OpenFile, files[0])
	if err != nil {
		return false
	}
	defer file.Close()

	var hasInput, wasSent bool
	// A reply can be stored in parts, between which come the results of its first calls.
	earlierReplies := map[string]bool{}
	lines := bufio.NewReaderSize(io.LimitReader(file, maxStoreSize), maxLineSize)
	for {
		line, err := lines.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return hasInput && len(earlierReplies) > 0
		}
		switch stored := c.format.parse(line); {
		case stored.toModel:
			hasInput, wasSent = true, wasSent || bytes.Contains(line, []byte(words))
		case stored.fromModel && wasSent && (stored.reply == "" || !earlierReplies[stored.reply]):
			return false
		case stored.fromModel:
			earlierReplies[stored.reply] = true
		}
	}
}
