package syntax

import (
	"archive/zip"
	_ "embed"
	"errors"
	"path"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
)

// Chroma's own package of lexers parses all of them when a program starts, which every keeper and every command would
// pay for. So they are packed into an archive, which is read when a page first needs one.
//
//go:generate go run pack_lexers.go
//go:embed lexers.zip
var packedLexers string

var registry = sync.OnceValue(func() *chroma.LexerRegistry {
	archive, err := zip.NewReader(strings.NewReader(packedLexers), int64(len(packedLexers)))
	if err != nil {
		panic(err)
	}
	lexers := chroma.NewLexerRegistry()
	for _, file := range archive.File {
		if path.Ext(file.Name) == ".xml" {
			lexers.Register(withLoopGuard(chroma.MustNewXMLLexer(archive, file.Name)))
		}
	}
	return lexers
})

// withLoopGuard makes a lexer fail where it would loop for ever. Some do that on input that they do not expect,
// by matching nothing again and again, and a part of a file is such input.
func withLoopGuard(lexer *chroma.RegexLexer) chroma.Lexer {
	return chroma.MustNewLexer(lexer.Config(), func() chroma.Rules {
		rules := lexer.MustRules().Clone()
		for _, state := range rules {
			for i, rule := range state {
				switch rule.Mutator.(type) {
				case chroma.LexerMutator: // The rule stands for other rules, which are guarded where they are.
				case nil:
					state[i].Mutator = chroma.MutatorFunc(requireProgress)
				default:
					state[i].Mutator = chroma.Mutators(rule.Mutator, chroma.MutatorFunc(requireProgress))
				}
			}
		}
		return rules
	})
}

const maxEmptyMatches = 100

type emptyMatchesKey struct{}

func requireProgress(state *chroma.LexerState) error {
	emptyMatches, _ := state.Get(emptyMatchesKey{}).(int)
	switch {
	case state.Groups[0] != "":
		state.Set(emptyMatchesKey{}, 0)
	case emptyMatches < maxEmptyMatches:
		state.Set(emptyMatchesKey{}, emptyMatches+1)
	default:
		return errors.New("the lexer makes no progress")
	}
	return nil
}
