package agent

import "os"

var geminiStore = storeFormat{find: findGeminiFiles, parse: parseGeminiLine}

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
		return storedLine{}
	}
	t := e.Tokens
	return storedLine{fromModel: true, reply: e.ID, tokens: geminiTokens(t.Input, t.Cached, t.Output, t.Total)}
}

// geminiTokens counts thinking as output. Of the figures that Gemini prints, only the total includes it.
func geminiTokens(input, cached, output, total int) tokens {
	return newTokens(input, cached, max(output, total-input))
}
