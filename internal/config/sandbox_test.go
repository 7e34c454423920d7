package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"andon/internal/task"
)

// loadSandbox loads a profile whose further keys start on line 4, in a data folder that is inside the user's home.
func loadSandbox(t *testing.T, keys string) (user string, settings task.SandboxSettings, err error) {
	t.Helper()
	user = t.TempDir()
	t.Setenv("HOME", user)
	home := Home(filepath.Join(user, "data"))
	for _, err := range []error{
		os.Mkdir(string(home), 0o700),
		os.Symlink("data", filepath.Join(user, "link")),
		os.WriteFile(home.ConfigFile(), []byte("profiles:\n  coder:\n    agent: claude\n    "+keys), 0o600),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	c, err := home.Load()
	if err != nil {
		return user, settings, err
	}
	return user, c.Policy.Profiles["coder"].Sandbox, nil
}

func TestSandboxPathsBecomeAbsolute(t *testing.T) {
	user, settings, err := loadSandbox(t, "writable: [~/.gradle, shared, /srv/out/]\n    hidden: [~]")
	want := []string{filepath.Join(user, ".gradle"), filepath.Join(user, "data", "shared"), "/srv/out"}
	if err != nil || !slices.Equal(settings.Writable, want) || !slices.Equal(settings.Hidden, []string{user}) {
		t.Errorf("got %+v, %v", settings, err)
	}
}

func TestABadSandboxPathIsRefusedWithItsLine(t *testing.T) {
	for keys, want := range map[string]string{
		"writable: /srv":                        "line 4: profiles.coder.writable must be a list",
		"writable:\n    - /srv\n    - ~":        "line 6: profiles.coder.writable: ",
		"writable: [.]":                         "would expose the data folder",
		"writable: [/]":                         "would expose the data folder",
		"writable: [~/link/backups]":            "would expose the data folder",
		"writable: [admin.token]":               "would expose the data folder",
		"writable: [workspaces]":                "would expose the data folder",
		"writable: [/proc/sys]":                 "cannot be writable",
		"hidden: ['']":                          "is not a path",
		"hidden: [~other/keys]":                 "only ~/ is expanded",
		"hidden: [$HOME/keys]":                  "no shell expands",
		"hidden: [/]":                           "nothing could run",
		"writable: [/srv]\n    hidden: [/srv/]": "line 5: profiles.coder: \"/srv\" cannot be both",
		"sandbox: off\n    hidden: [/srv]":      "line 5: profiles.coder has hidden, but no sandbox",
		"sandbox: off\n    writable: [/srv]":    "line 5: profiles.coder has writable, but no sandbox",
	} {
		if _, _, err := loadSandbox(t, keys); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", keys, err, want)
		}
	}
}
