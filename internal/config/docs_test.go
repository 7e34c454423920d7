package config

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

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

func TestYAMLBlocksInDocsParse(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := 0
	for _, path := range append(pages, "../../README.md") {
		for _, block := range yamlBlock.FindAllStringSubmatch(readPage(t, path), -1) {
			blocks++
			_, err := Parse([]byte(block[1]), "/data")
			if strings.HasPrefix(block[1], "title:") {
				_, err = ParseCardFile([]byte(block[1]), "/data")
			}
			if err != nil {
				t.Errorf("%s: %v in:\n%s", path, err, block[1])
			}
		}
	}
	if blocks < 4 {
		t.Errorf("only %d blocks were found", blocks)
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
	// Each file has an unknown key in one section, and the error for that lists the section's real keys.
	files := []string{
		"x: 1",
		"kanban: {x: 1}",
		"server: {x: 1}",
		"profiles: {a: {x: 1}}",
		"profiles: {a: {forge: {x: 1}}}",
		"profiles: {a: {prices: {x: 1}}}",
		"receivers: {a: {x: 1}}",
		"hooks: {a: {x: 1}}",
		"triggers: {a: {x: 1}}",
		"schedules: {a: {x: 1}}",
		"schedules: {a: {card: {x: 1}}}",
	}
	for _, file := range files {
		_, err := Parse([]byte(file), "/data")
		_, keys, _ := strings.Cut(err.Error(), "the keys here are ")
		for key := range strings.SplitSeq(keys, ", ") {
			mentioned := strings.Contains(page, "`"+key+"`") || strings.Contains(page, key+":")
			if key == "" || !mentioned {
				t.Errorf("the key %q of %s is not on the page", key, file)
			}
		}
	}
}
