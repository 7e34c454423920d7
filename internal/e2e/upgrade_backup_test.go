package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"andon/store"
)

func TestUpgradeBacksUpOnlyWhenItMigrates(t *testing.T) {
	t.Parallel()
	b := unpackBoard(t, "testdata/format1")
	backups := func() []string {
		return must(filepath.Glob(filepath.Join(b.home.Backups(), "before-migration-*")))(t)
	}

	configuration := string(must(os.ReadFile(b.home.ConfigFile()))(t))
	b.writeConfig("bogus: 1\n")
	b.wantRefused("unknown key", "serve", "--addr", "127.0.0.1:0")
	if files := backups(); len(files) > 0 {
		t.Errorf("a start that was refused left %q", files)
	}

	b.writeConfig(configuration)
	b.upgrade()
	b.kill()
	b.upgrade()
	files := backups()
	if len(files) != 1 {
		t.Fatalf("two starts left %q, want one backup", files)
	}
	if outdated := must(store.Inspect(t.Context(), files[0]))(t); !outdated {
		t.Error("the backup was created after the migration")
	}
}
