package worktree_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s is %#v, want %#v", what, got, want)
	}
}

// wantError fails unless err's text contains each of the parts.
func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error is %v, want one with %q", err, part)
		}
	}
}

// checkout is a repository's own checkout, or one of its worktrees.
type checkout struct {
	Path string
	Env  []string
	t    *testing.T
}

// newFolder returns an empty folder, in which git reads none of the user's or the system's settings.
func newFolder(t *testing.T) checkout {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatal("this test needs git")
		}
		t.Skip("this test needs git")
	}
	path, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	env := []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + t.TempDir(),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(path),
	}
	return checkout{Path: path, Env: env, t: t}
}

// newRepository returns a repository with one commit on the branch main.
func newRepository(t *testing.T) checkout {
	t.Helper()
	repo := newFolder(t)
	repo.git("init", "--initial-branch=main")
	repo.git("config", "maintenance.auto", "false") // It runs in the background, and could outlive the test.
	repo.git("config", "user.name", "Owner")
	repo.git("config", "user.email", "owner@example.com")
	repo.write(".gitignore", "*.log\n")
	repo.commit("notes.txt", "one\ntwo\nthree\n")
	return repo
}

func (c checkout) git(args ...string) string {
	c.t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir = c.Path
	cmd.Env = c.Env
	out, err := cmd.CombinedOutput()
	if err != nil {
		c.t.Fatalf("git %q: %v: %s", args, err, out)
	}
	return strings.TrimRight(string(out), "\n")
}

func (c checkout) write(name, content string) {
	c.t.Helper()
	check(c.t, os.WriteFile(filepath.Join(c.Path, name), []byte(content), 0o600))
}

func (c checkout) has(name string) bool {
	_, err := os.Stat(filepath.Join(c.Path, name))
	return err == nil
}

// commit writes a file, commits everything, and returns the commit's id.
func (c checkout) commit(name, content string) string {
	c.t.Helper()
	c.write(name, content)
	c.git("add", ".")
	c.git("commit", "--message", "Write "+name)
	return c.head()
}

func (c checkout) head() string {
	c.t.Helper()
	return c.git("rev-parse", "HEAD")
}
