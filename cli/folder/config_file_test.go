package folder

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"andon/internal/config"
	"andon/internal/task"
)

func profileNamed(name string) config.NewProfile {
	return config.NewProfile{Name: name, Agent: task.Claude, Repository: "/srv/shop"}
}

func TestCommandsThatSetUpOneFolderAtOnceLoseNoProfile(t *testing.T) {
	home := config.Home(filepath.Join(t.TempDir(), "new", "folder"))
	const names = 8
	var created, added atomic.Int32
	var all sync.WaitGroup
	for i := range 2 * names {
		all.Go(func() {
			isNew, initErr := Init(home)
			wasAdded, addErr := AddProfile(home, profileNamed(fmt.Sprint("coder", i%names)))
			if initErr != nil || addErr != nil {
				t.Error(initErr, addErr)
			}
			if isNew {
				created.Add(1)
			}
			if wasAdded {
				added.Add(1)
			}
		})
	}
	all.Wait()
	c, err := home.Load()
	check(t, err)
	if created.Load() != 1 || added.Load() != names || len(c.Policy.Profiles) != names+1 {
		t.Errorf("created %d times, and added %d: %v", created.Load(), added.Load(), c.Policy.ProfileNames())
	}
}

func TestALinkedConfigKeepsItsLinkPermissionsAndOwner(t *testing.T) {
	home := config.Home(t.TempDir())
	target := filepath.Join(t.TempDir(), "andon.yaml")
	check(t, os.Symlink(target, home.ConfigFile()))
	if _, err := Init(home); err == nil || !strings.Contains(err.Error(), "is a link to "+target) {
		t.Errorf("a link that leads nowhere gives %v", err)
	}

	check(t, os.WriteFile(target, []byte("# Mine.\n"), 0o600))
	check(t, os.Chmod(target, 0o664))
	owner := os.Getuid()
	if owner == 0 {
		owner = 4321
		check(t, os.Chown(target, owner, owner))
		check(t, os.Chown(string(home), owner, owner))
	}
	_, err := AddProfile(home, profileNamed("coder"))
	check(t, err)
	lock, err := os.Stat(home.ConfigLock())
	check(t, err)
	if uid := int(lock.Sys().(*syscall.Stat_t).Uid); uid != owner {
		t.Errorf("the lock belongs to %d, so the folder's owner cannot take it", uid)
	}
	if _, err := os.Readlink(home.ConfigFile()); err != nil {
		t.Errorf("the link is gone: %v", err)
	}
	content, err := os.ReadFile(target)
	check(t, err)
	info, err := os.Stat(target)
	check(t, err)
	newOwner := int(info.Sys().(*syscall.Stat_t).Uid)
	hasProfile := strings.HasPrefix(string(content), "# Mine.\nprofiles:\n  coder:")
	if !hasProfile || info.Mode() != 0o664 || newOwner != owner {
		t.Errorf("the file has mode %v, owner %d and:\n%s", info.Mode(), newOwner, content)
	}
}

func TestInitUpdatesTheSchemaThatTheStarterNames(t *testing.T) {
	home := config.Home(t.TempDir())
	check(t, os.WriteFile(home.SchemaFile(), []byte("{}"), 0o600))
	_, err := Init(home)
	check(t, err)
	starter, err := os.ReadFile(home.ConfigFile())
	check(t, err)
	var name string
	_, err = fmt.Sscanf(string(starter), "# yaml-language-server: $schema=%s", &name)
	check(t, err)
	schema, err := os.ReadFile(filepath.Join(string(home), name))
	check(t, err)
	if !strings.Contains(string(schema), "failure_limit") {
		t.Errorf("the schema is %s", schema)
	}
}
