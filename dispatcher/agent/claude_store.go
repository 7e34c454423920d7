package agent

import (
	"os"
	"path/filepath"

	"andon/internal/task"
)

var claudeStore = storeFormat{
	own:   func(o Options) string { return filepath.Join(o.claudeHome(), "projects") },
	find:  findClaudeFiles,
	parse: parseClaudeLine,

	hasFolderPerWorkspace: true,
}

// findClaudeFiles looks in the folder of each project, because every workspace is a project of its own.
// A folder that is named after the conversation holds its subagents and its long tool results.
func findClaudeFiles(store *os.Root, id string) []string {
	main := glob(store, "*/"+id+".jsonl")
	if len(main) == 0 {
		return nil
	}
	others, _ := filesUnder(store, glob(store, "*/"+id)...) // The conversation can continue without them.
	return append(main, others...)
}

// claudeItself is the model's name in a message that Claude Code has made up, such as one about an error.
const claudeItself = "<synthetic>"

func parseClaudeLine(line []byte) storedLine {
	var e struct {
		Type    string
		Message struct {
			ID, Model string
			Usage     claudeUsage
		}
		TotalCostUSD *task.USD
		ModelUsage   claudeModelUsage
	}
	switch {
	case !decode(line, &e):
		return storedLine{}
	case e.Type == "assistant" && e.Message.Model != claudeItself:
		return storedLine{fromModel: true, reply: e.Message.ID, tokens: e.Message.Usage.tokens()}
	case e.Type == "user":
		return storedLine{toModel: true}
	case e.Type == "cost-state": // Claude Code writes this as it exits.
		return storedLine{saved: newTotal(e.ModelUsage.tokens(), e.TotalCostUSD)}
	default:
		return storedLine{}
	}
}

type claudeUsage struct {
	Input      int `json:"input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	Output     int `json:"output_tokens"`
}

func (u claudeUsage) tokens() tokens {
	return newTokens(u.Input+u.CacheWrite+u.CacheRead, u.CacheRead, u.Output)
}

// claudeModelUsage has the same figures as [claudeUsage] for each model, under other names.
type claudeModelUsage map[string]struct {
	Input      int `json:"inputTokens"`
	CacheWrite int `json:"cacheCreationInputTokens"`
	CacheRead  int `json:"cacheReadInputTokens"`
	Output     int `json:"outputTokens"`
}

func (m claudeModelUsage) tokens() tokens {
	var sum tokens
	for _, usage := range m {
		sum = sum.plus(claudeUsage(usage).tokens())
	}
	return sum
}
