package agent

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var codexStore = storeFormat{
	own:   func(o Options) string { return filepath.Join(o.codexHome(), "sessions") },
	find:  findCodexFiles,
	parse: parseCodexLine,
}

// findCodexFiles relies on the names starting with the time. A subagent has a file of its own, which is no older.
func findCodexFiles(store *os.Root, id string) []string {
	names := glob(store, "*/*/*/rollout-*.jsonl")
	i := slices.IndexFunc(names, func(name string) bool { return strings.HasSuffix(name, id+".jsonl") })
	if i < 0 {
		return nil
	}
	started := strings.TrimSuffix(names[i], id+".jsonl")
	files := []string{names[i]}
	for _, name := range names {
		if name >= started && name != names[i] && isCodexSubagent(store, name, id) {
			files = append(files, name)
		}
	}
	return files
}

// isCodexSubagent reports whether a file's header names a conversation as its session.
func isCodexSubagent(store *os.Root, name, id string) bool {
	file, _, err := openRegular(store.OpenFile, name)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 1<<10))
	header, _, _ := bytes.Cut(start, []byte("\n"))
	return bytes.Contains(header, fmt.Appendf(nil, `"session_id":%q`, id))
}

func parseCodexLine(line []byte) storedLine {
	var e struct {
		Type, Timestamp string
		Payload         struct {
			Type, Role string
			Response   string `json:"response_id"`
			Usage      codexUsage
			Info       *struct {
				Total codexUsage `json:"total_token_usage"`
			}
		}
	}
	if !decode(line, &e) {
		return storedLine{}
	}
	switch p := e.Payload; {
	case e.Type == "response_item":
		fromModel := p.Role == "assistant" || strings.HasSuffix(p.Type, "_call")
		return storedLine{fromModel: fromModel, toModel: !fromModel}
	case e.Type == "token_usage_record":
		return storedLine{reply: cmp.Or(p.Response, e.Timestamp), tokens: p.Usage.tokens()}
	case p.Type == "token_count" && p.Info != nil: // This comes only once a reply's tool calls have ended.
		return storedLine{saved: newTotal(p.Info.Total.tokens(), nil)}
	default:
		return storedLine{}
	}
}

// codexUsage has figures that already include the cached input and the reasoning.
type codexUsage struct {
	Input  int `json:"input_tokens"`
	Cached int `json:"cached_input_tokens"`
	Output int `json:"output_tokens"`
}

func (u codexUsage) tokens() tokens {
	return newTokens(u.Input, u.Cached, u.Output)
}
