package agent

import (
	"bufio"
	"errors"
	"io"
	"os"
	"slices"
	"syscall"
)

var geminiStore = storeFormat{find: findGeminiFiles, parse: parseGeminiLine, repair: restoreGeminiTurn}

// findGeminiFiles finds the main file by the start of the id, and the subagents in a folder that has all of it.
func findGeminiFiles(store *os.Root, id string) []string {
	main := glob(store, "session-*-"+id[:8]+".jsonl")
	if len(main) == 0 {
		return nil
	}
	others, _ := filesUnder(store, glob(store, id)...) // The conversation can continue without them.
	return append(main, others...)
}

func parseGeminiLine(line []byte) storedLine {
	var e struct {
		ID, Type, Model string
		Tokens          struct{ Input, Cached, Output, Total int }
	}
	// A message that names no model was made up by Gemini CLI.
	if !decode(line, &e) || e.Type != "gemini" || e.Model == "" {
		return storedLine{toModel: e.Type == "user"}
	}
	t := e.Tokens
	return storedLine{fromModel: true, reply: e.ID, tokens: geminiTokens(t.Input, t.Cached, t.Output, t.Total)}
}

// restoreGeminiTurn removes the last record of a conversation if that takes back a message which the model has
// answered. Gemini CLI adds one when it is stopped during a request, and would then forget all that it has done since
// the run's prompt, or since it last summarised the conversation.
func restoreGeminiTurn(store *os.Root, name string) error {
	file, _, err := openRegular(store.OpenFile, name)
	if err != nil {
		return err
	}
	defer file.Close()
	offset, found := findGeminiRollback(io.LimitReader(file, maxStoreSize))
	if !found {
		return nil
	}
	writable, err := store.OpenFile(name, os.O_WRONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	return errors.Join(writable.Truncate(offset), writable.Close())
}

func findGeminiRollback(file io.Reader) (offset int64, found bool) {
	var sent string // This is the latest prompt or tool result.
	answered := map[string]bool{}
	lines := bufio.NewReaderSize(file, maxLineSize)
	for read := int64(0); ; {
		line, err := lines.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return offset, found
		}
		var e struct {
			Type, ID, Model string
			RewindTo        string                       `json:"$rewindTo"`
			Patch           struct{ RemoveIDs []string } `json:"$patch"`
		}
		decode(line, &e)
		removed := append([]string{e.RewindTo}, e.Patch.RemoveIDs...)
		switch {
		case e.Type == "user":
			sent, found = e.ID, false
		case e.Type == "gemini" && e.Model != "" && sent != "":
			answered[sent], found = true, false
		case !found && slices.ContainsFunc(removed, func(id string) bool { return answered[id] }):
			offset, found = read, true
		}
		read += int64(len(line))
	}
}

// geminiTokens counts thinking as output. Of the figures that Gemini prints, only the total includes it.
func geminiTokens(input, cached, output, total int) tokens {
	return newTokens(input, cached, max(output, total-input))
}
