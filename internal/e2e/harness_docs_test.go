package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// docsCodeBlock returns the first code block in a language on a page of the docs, so that what people copy is what is tested.
// Each pair of changes is something that a reader would fill in, and its value here.
func docsCodeBlock(t *testing.T, page, language string, changes ...string) string {
	t.Helper()
	_, block, found := strings.Cut(string(must(os.ReadFile(filepath.Join("..", "..", "docs", page)))(t)), "```"+language+"\n")
	if !found {
		t.Fatalf("%s has no %s block", page, language)
	}
	block, _, _ = strings.Cut(block, "```")
	for pair := range slices.Chunk(changes, 2) {
		wantContains(t, block, pair[0])
	}
	return strings.NewReplacer(changes...).Replace(block)
}
