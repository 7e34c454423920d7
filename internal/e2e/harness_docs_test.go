package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// docsCodeBlock returns the first code block in a language on a page of the docs, so that a test runs what readers
// copy. With "page.md#Heading", it starts at that heading.
// changes holds pairs: a text that a reader would replace, and the value that the test uses for it.
func docsCodeBlock(t *testing.T, page, language string, changes ...string) string {
	t.Helper()
	file, heading, _ := strings.Cut(page, "#")
	markdown := must(os.ReadFile(filepath.Join("..", "..", "docs", file)))(t)
	_, section, _ := strings.Cut(string(markdown), "# "+heading)
	_, block, found := strings.Cut(section, "```"+language+"\n")
	if !found {
		t.Fatalf("%s has no %s block", page, language)
	}
	block, _, _ = strings.Cut(block, "```")
	for pair := range slices.Chunk(changes, 2) {
		wantContains(t, block, pair[0])
	}
	return strings.NewReplacer(changes...).Replace(block)
}
