package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

// The release removed things with these statements, and kept no record of it.
const releasedRemovals = `
	DELETE FROM tokens WHERE name = 'viewer';
	DELETE FROM watchdogs WHERE name = 'backups';
	DELETE FROM subscriptions WHERE name = 'paused';
	UPDATE subscriptions SET url = url || '/new', old_secret = secret, secret = 'whsec_bmV3' WHERE name = 'billing'`

func TestUpgradeErasesTheSecretsOfRemovedSubscriptions(t *testing.T) {
	t.Parallel()
	b := unpackBoard(t, "testdata/format1")
	secrets := plantedSecrets{
		"a header":                  "confidential-header",
		"the first signing secret":  b.names.SigningSecrets[0],
		"the second signing secret": b.names.SigningSecrets[1],
	}
	must(b.db.Exec(`PRAGMA foreign_keys = ON; DELETE FROM subscriptions WHERE headers LIKE '%confidential-header%'`))(t)
	secrets.wantStored(b.server)
	b.upgrade()
	b.andon("backup") // This waits for the daily backup.
	if len(must(filepath.Glob(b.path(".andon/backups/before-migration-*")))(t)) != 1 {
		t.Fatal("there is no backup from before the migration to scan")
	}
	secrets.wantGone(b.server)
}

func TestUpgradeRestoreKeepsWhatTheReleaseRemoved(t *testing.T) {
	const want = "[subscriptions:[paused] tokens:[viewer] updated:[billing] watchdogs:[backups]]"
	for name, prepare := range map[string]func(*releasedBoard){
		"the database knows": func(*releasedBoard) {},
		"the migrated database knows": func(b *releasedBoard) {
			b.upgrade()
			b.kill()
			noError(b.t, os.RemoveAll(b.home.Backups()))
		},
		"only a newer backup knows": func(b *releasedBoard) {
			noError(b.t, os.MkdirAll(b.home.Backups(), 0o700))
			must(b.db.Exec(`VACUUM INTO ?`, filepath.Join(b.home.Backups(), "daily-29990101-000000.000.db")))(b.t)
			noError(b.t, os.Remove(b.home.Database()))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := unpackBoard(t, "testdata/format1")
			b.loadDatabase("old.db")
			must(b.db.Exec(`PRAGMA foreign_keys = ON;` + releasedRemovals))(t)
			prepare(b)
			// No worker has to be stopped.
			noError(t, os.Rename(b.home.Runs(), b.path("runs")))

			// The second restore replaces a database that has been restored itself.
			for range 2 {
				report := andonJSON[restoreReport](b.server, "restore", "old.db")
				report.Blocked = nil
				if got := report.summary(); got != want {
					t.Fatalf("the restore gives\n%s, want\n%s", got, want)
				}
				if secret := b.storedSubscription("billing").Secret; secret != "whsec_bmV3" {
					t.Fatalf("the signing secret is %s", secret)
				}
			}
		})
	}
}
