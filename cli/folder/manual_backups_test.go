package folder

import (
	"os"
	"path/filepath"
	"testing"

	"andon/internal/fault"
)

func TestBackUpNowWritesOneBackupForEachPressAndRemovesNone(t *testing.T) {
	backups := DailyBackups{Home: usedHome(t, "")}
	first, err := backups.BackUpNow(t.Context(), "")
	check(t, err)
	if _, err := backups.BackUpNow(t.Context(), ""); fault.CodeOf(err) != fault.Conflict {
		t.Errorf("a repeated press gives %v", err)
	}
	second, err := backups.BackUpNow(t.Context(), first)
	check(t, err)
	if files := backups.Backups(t.Context()); len(files) != 2 || filepath.Base(files[0].File) != second {
		t.Errorf("the folder has %+v", files)
	}
}

func TestANameReachesOnlyAFileThatIsListed(t *testing.T) {
	home := usedHome(t, "")
	backups := DailyBackups{Home: home}
	name, err := backups.BackUpNow(t.Context(), "")
	check(t, err)
	check(t, os.WriteFile(filepath.Join(home.Backups(), "notes.txt"), nil, 0o600))
	check(t, os.Mkdir(filepath.Join(home.Backups(), "folder.db"), 0o700))
	for _, other := range []string{"../andon.db", home.Database(), "", ".", "notes.txt", "folder.db", name + "-wal"} {
		_, openErr := backups.OpenBackup(other)
		deleteErr := backups.DeleteBackup(other)
		if fault.CodeOf(openErr) != fault.NotFound || fault.CodeOf(deleteErr) != fault.NotFound {
			t.Errorf("%q gives %v and %v", other, openErr, deleteErr)
		}
	}
}

func TestABackupWithAWriteAheadLogIsNotSentWithoutItAndIsDeletedWithIt(t *testing.T) {
	home := usedHome(t, "")
	backups := DailyBackups{Home: home}
	name, err := backups.BackUpNow(t.Context(), "")
	check(t, err)
	check(t, os.WriteFile(filepath.Join(home.Backups(), name+"-wal"), []byte("the last writes"), 0o600))
	if _, err := backups.OpenBackup(name); fault.CodeOf(err) != fault.Conflict {
		t.Errorf("opening it gives %v", err)
	}
	check(t, backups.DeleteBackup(name))
	if left := backupsWithPrefix(home, ""); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}
