package sandbox

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"andon/internal/realpath"
)

// newTree creates files in a temporary folder. An entry "a -> b" is a link. It returns a function that gives paths.
func newTree(t *testing.T, entries ...string) func(names ...string) []string {
	t.Helper()
	root := realpath.Of(t.TempDir())
	for _, entry := range entries {
		name, target, isLink := strings.Cut(entry, " -> ")
		path := filepath.Join(root, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if err == nil && isLink {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, nil, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return func(names ...string) []string {
		paths := slices.Clone(names)
		for i := range paths {
			paths[i] = filepath.Join(root, paths[i])
		}
		return paths
	}
}

// wantMounts compares the options that concern a tree, whose root is written as "~".
func wantMounts(t *testing.T, layout Layout, root string, want ...string) {
	t.Helper()
	args, err := layout.Args()
	if err != nil {
		t.Fatal(err)
	}
	got := strings.Split(strings.ReplaceAll(strings.Join(args, " "), root, "~"), " --")
	got = slices.DeleteFunc(got, func(option string) bool { return !strings.Contains(option, "~") })
	if !slices.Equal(got, want) {
		t.Errorf("the mounts are\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestNestedPathsAreMountedFromTheOutsideIn(t *testing.T) {
	in := newTree(t, "a/b/c/d/file", "a/key", "a/b/covered")
	layout := Layout{
		Writable: in("a/b/c", "missing", "a"),
		Hidden:   in("a/b/c/d", "a/key", "a/b/covered", "a/b", "gone"),
	}
	wantMounts(t, layout, in("")[0],
		"bind ~/a ~/a", "tmpfs ~/a/b", "bind ~/a/b/c ~/a/b/c", "tmpfs ~/a/b/c/d", "dev-bind /dev/null ~/a/key",
		"remount-ro ~/a/b", "remount-ro ~/a/b/c/d")
}

func TestALinkIsFollowedAndRecreatedWhereItIsCovered(t *testing.T) {
	in := newTree(t, "disk/work/file", "data/work -> ../disk/work", "vault/key", "keys -> vault")
	wantMounts(t, Layout{Hidden: in("data", "keys"), Writable: in("data/work")}, in("")[0],
		"tmpfs ~/data", "symlink ../disk/work ~/data/work", "bind ~/disk/work ~/disk/work", "tmpfs ~/vault",
		"remount-ro ~/data", "remount-ro ~/vault")
}

func TestNeededAndProtectedPathsRevealNothingHidden(t *testing.T) {
	in := newTree(t, "tmp/tool/bin/run", "tmp/other/file", "data/token", "work/.git -> ../data/token", "work/a/b/.git")
	layout := Layout{
		Temporary: in("tmp"), Hidden: in("data"), Writable: in("work"),
		Needed: in("tmp/tool/bin/run", "data/token"), Protected: in("work/.git", "work/a/b/.git"),
	}
	wantMounts(t, layout, in("")[0],
		"tmpfs ~/data", "tmpfs ~/tmp", "ro-bind ~/tmp/tool ~/tmp/tool", "bind ~/work ~/work", "bind ~/work/a ~/work/a",
		"bind ~/work/a/b ~/work/a/b", "ro-bind ~/work/a/b/.git ~/work/a/b/.git", "remount-ro ~/data")
}

// The version manager fnm puts such a link on PATH, in XDG_RUNTIME_DIR.
func TestANeededPathIsReachedThroughALinkInAHiddenFolder(t *testing.T) {
	in := newTree(t, "node/bin/claude", "runtime/shell -> ../node")
	wantMounts(t, Layout{Hidden: in("runtime"), Needed: in("runtime/shell/bin")}, in("")[0],
		"tmpfs ~/runtime", "symlink ../node ~/runtime/shell", "remount-ro ~/runtime")
}

func TestAWritablePathThroughALinkThatAWorkerControlsIsRefused(t *testing.T) {
	in := newTree(t, "work/out -> ../elsewhere", "elsewhere/file")
	if _, err := (Layout{Writable: in("work", "work/out")}).Args(); err == nil {
		t.Error("it was accepted")
	}
}

func TestAResolverFileInTheFolderOfServicesStaysReadable(t *testing.T) {
	in := newTree(t, "run/resolver/stub", "run/bus", "etc/resolv.conf -> ../run/resolver/stub")
	table := mountTable{"/": {}, in("run")[0]: {kind: services}}
	for _, path := range resolverFiles(in("etc/resolv.conf")[0]) {
		table.reveal(path)
	}
	if _, revealed := table[in("run/resolver")[0]]; !revealed || len(table) != 3 {
		t.Errorf("the mounts are %v", table)
	}
}

func TestAdviceFitsTheMachine(t *testing.T) {
	for file, want := range map[string]string{
		".dockerenv=":                                 "--security-opt",
		"proc/sys/user/max_user_namespaces=0":         "sysctl user.max_user_namespaces",
		"proc/sys/kernel/unprivileged_userns_clone=0": "sysctl kernel.unprivileged_userns_clone",
		"proc/sys/kernel/unprivileged_userns_clone=1": "allow the server's user",

		"proc/sys/kernel/apparmor_restrict_unprivileged_userns=1": "AppArmor",
	} {
		name, content, _ := strings.Cut(file, "=")
		if got := advise(fstest.MapFS{name: {Data: []byte(content + "\n")}}); !strings.Contains(got, want) {
			t.Errorf("with %s, the advice is %q", file, got)
		}
	}
}

func TestProbeSaysWhatIsMissing(t *testing.T) {
	want := "bubblewrap is not installed"
	if runtime.GOOS != "linux" {
		want = "needs Linux"
	}
	if err := Probe(""); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v", err)
	}
}
