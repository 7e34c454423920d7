package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// recipe returns the first code block in a language on a page of the docs, so that what people copy is what is tested.
// Each pair of changes is something that a reader would fill in, and its value here.
func recipe(t *testing.T, page, language string, changes ...string) string {
	t.Helper()
	_, block, found := strings.Cut(string(must(os.ReadFile(filepath.Join("..", "..", "docs", page)))(t)), "```"+language+"\n")
	if !found {
		t.Fatalf("%s has no %s block", page, language)
	}
	block, _, _ = strings.Cut(block, "```")
	for pair := range slices.Chunk(changes, 2) {
		wantIn(t, block, pair[0])
	}
	return strings.NewReplacer(changes...).Replace(block)
}

// daemon runs a program until the test ends, and shows its output if the test has failed.
func daemon(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	log := must(os.CreateTemp(t.TempDir(), "log"))(t)
	defer log.Close()
	cmd := exec.Command(program, args...)
	cmd.Stdout, cmd.Stderr = log, log
	check(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // the test may have done so
		_ = cmd.Wait()
		if t.Failed() {
			t.Logf("%s said:\n%s", cmd, must(os.ReadFile(log.Name()))(t))
		}
	})
	return cmd
}
