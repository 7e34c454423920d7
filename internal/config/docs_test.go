package config

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"andon/internal/task"
)

// yamlBlock matches a code block that is marked yaml. The docs mark other programs' settings as yml instead.
var yamlBlock = regexp.MustCompile("(?ms)^ *```yaml\n(.*?)^ *```")

func readPage(t *testing.T, path string) string {
	t.Helper()
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

type docsBlock struct{ page, text string }

func (b docsBlock) isCard() bool { return strings.HasPrefix(b.text, "title:") }

func yamlBlocksInDocs(t *testing.T) []docsBlock {
	t.Helper()
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	var blocks []docsBlock
	for _, path := range append(pages, "../../README.md") {
		for _, match := range yamlBlock.FindAllStringSubmatch(readPage(t, path), -1) {
			blocks = append(blocks, docsBlock{path, match[1]})
		}
	}
	if len(blocks) < 4 {
		t.Errorf("only %d blocks were found", len(blocks))
	}
	return blocks
}

func TestYAMLBlocksInDocsParse(t *testing.T) {
	for _, block := range yamlBlocksInDocs(t) {
		_, err := Parse([]byte(block.text), "/data")
		if block.isCard() {
			_, err = ParseCardFile([]byte(block.text), "/data")
		}
		if err != nil {
			t.Errorf("%s: %v in:\n%s", block.page, err, block.text)
		}
	}
}

const configurationPage = "../../docs/configuration.md"

func TestDocsShowTheDefaults(t *testing.T) {
	firstBlock := yamlBlock.FindStringSubmatch(readPage(t, configurationPage))[1]
	documented := mustParse(t, firstBlock)
	documented.Policy.FailureLimit.Source = task.FromDefault
	if !reflect.DeepEqual(documented, mustParse(t, "")) {
		t.Errorf("the first block gives %+v", documented.Policy)
	}
}

func TestDocsMentionEveryKey(t *testing.T) {
	page := readPage(t, configurationPage)
	forEachKey(readSchema(t).Schema(), nil, func(path []string, _ *jsonschema.Schema) {
		key := path[len(path)-1]
		mentioned := strings.Contains(page, "`"+key+"`") || strings.Contains(page, key+":")
		// The keys of a step are on the page about steps.
		if !mentioned && !slices.Contains(path[:len(path)-1], "steps") {
			t.Errorf("%s is not on the page", strings.Join(path, "."))
		}
	})
}
