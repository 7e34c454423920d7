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

// A block that is not Andon's, such as another program's settings, is marked yml.
var yamlBlock = regexp.MustCompile("(?ms)^ *```yaml\n(.*?)^ *```")

func readPage(t *testing.T, path string) string {
	t.Helper()
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestEveryYAMLBlockOfTheDocsLoads(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	blocks := 0
	for _, path := range append(pages, "../../README.md") {
		for _, block := range yamlBlock.FindAllStringSubmatch(readPage(t, path), -1) {
			blocks++
			if _, err := Parse([]byte(block[1]), "/data"); err != nil {
				t.Errorf("%s: %v in:\n%s", path, err, block[1])
			}
		}
	}
	if blocks < 4 {
		t.Errorf("only %d blocks were found", blocks)
	}
}

func TestTheDocsStateTheDefaultsAndEveryKey(t *testing.T) {
	page := readPage(t, "../../docs/configuration.md")
	stated := parse(t, yamlBlock.FindStringSubmatch(page)[1])
	stated.Policy.FailureLimit.Source = task.FromDefault
	if !reflect.DeepEqual(stated, parse(t, "")) {
		t.Errorf("the first block gives %+v", stated.Policy)
	}
	// The refusal of an unknown key lists the known ones.
	for _, file := range []string{"x: 1", "kanban: {x: 1}", "server: {x: 1}", "profiles: {a: {x: 1}}", "receivers: {a: {x: 1}}",
		"schedules: {a: {x: 1}}", "schedules: {a: {card: {x: 1}}}"} {
		_, err := Parse([]byte(file), "/data")
		_, keys, _ := strings.Cut(err.Error(), "the keys here are ")
		for key := range strings.SplitSeq(keys, ", ") {
			if key == "" || (!strings.Contains(page, "`"+key+"`") && !strings.Contains(page, key+":")) {
				t.Errorf("the key %q of %s is not on the page", key, file)
			}
		}
	}
}
