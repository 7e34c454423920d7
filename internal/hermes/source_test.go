package hermes

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"andon/internal/fault"
	"andon/internal/hermes/hermestest"
)

func filesBeside(t *testing.T, path string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(filepath.Dir(path))
	check(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(filepath.Dir(path), entry.Name()))
		check(t, err)
		files[entry.Name()] = string(content)
	}
	return files
}

func TestASourceAndItsFolderAreLeftAsTheyWere(t *testing.T) {
	for _, journal := range []string{"DELETE", "WAL"} {
		for _, mode := range []os.FileMode{0o700, 0o500} {
			t.Run(journal+mode.String(), func(t *testing.T) {
				path := hermestest.New(t, `PRAGMA journal_mode = `+journal+`;
					INSERT INTO tasks (id) VALUES ('t_00000001')`)
				check(t, os.Chmod(filepath.Dir(path), mode))
				t.Cleanup(func() { check(t, os.Chmod(filepath.Dir(path), 0o700)) })
				before := filesBeside(t, path)
				want(t, "cards", len(readAll(t, path).cards), 1)
				after := filesBeside(t, path)
				want(t, "files", len(after), 1)
				want(t, "same bytes", after[filepath.Base(path)] == before[filepath.Base(path)], true)
			})
		}
	}
}

func TestABoardInUseIsReadAsOfItsLastCommit(t *testing.T) {
	for _, journal := range []string{"DELETE", "WAL"} {
		t.Run(journal, func(t *testing.T) {
			path := hermestest.New(t, `PRAGMA journal_mode = `+journal)
			live := hermestest.Hold(t, path, `INSERT INTO tasks (id) VALUES ('t_00000001');
				BEGIN; INSERT INTO tasks (id) VALUES ('t_00000002')`)
			cards := readAll(t, path).cards
			want(t, "cards", len(cards), 1)
			want(t, "the committed card", cards["t_00000001"].Title, "A card")

			b, err := Open(t.Context(), path)
			check(t, err)
			defer b.Close()
			_, err = live.Exec(`COMMIT`) // This would block if the open Board held a lock.
			check(t, err)
		})
	}
}

func TestAWriteToASourceThatIsReadWithoutALockIsNoticed(t *testing.T) {
	path := hermestest.New(t, `PRAGMA journal_mode = WAL`)
	s, err := findSource(path)
	check(t, err)
	want(t, "changed before", s.changedWhileUnlocked(), false)
	hermestest.Exec(t, path, `INSERT INTO tasks (body) VALUES (zeroblob(100000))`)
	want(t, "changed after", s.changedWhileUnlocked(), true)
}

func TestAFileThatIsNotABoardIsRefusedWithTheReason(t *testing.T) {
	dir := t.TempDir()
	file := func(name, content string) string {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
		return filepath.Join(dir, name)
	}
	database := func(name, statements string) string {
		hermestest.Exec(t, filepath.Join(dir, name), statements)
		return filepath.Join(dir, name)
	}
	whole, err := os.ReadFile(hermestest.New(t, ""))
	check(t, err)
	check(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))

	for cause, path := range map[string]string{
		"an absolute path":       "kanban.db",
		"there is no file":       filepath.Join(dir, "missing"),
		"it is a folder":         dir,
		"not a regular file":     filepath.Join(dir, "pipe"),
		"it is empty":            file("empty", ""),
		"not an SQLite database": file("notes", "Some notes, longer than a header."),
		"malformed":              file("cut", string(whole[:len(whole)/2])),
		"no table named tasks":   database("songs", `CREATE TABLE songs (title)`),
		"no column status":       database("todo", `CREATE TABLE tasks (id, title)`),
		"none of the tables":     database("chores", `CREATE TABLE tasks (id, title, status)`),
	} {
		_, err := Open(t.Context(), path)
		if fault.CodeOf(err) != fault.Invalid || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want a refusal with %q", path, err, cause)
		}
	}
}
