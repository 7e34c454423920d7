package e2e

import (
	"archive/zip"
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"andon/internal/remove"
	"andon/internal/task"
)

// refuseOverlays puts a bwrap on the server's PATH that is too old for overlays.
func (s *server) refuseOverlays() {
	s.t.Helper()
	s.wrapBubblewrap(`case "$*" in *--overlay*) echo 'bwrap: Unknown option' >&2; exit 1; esac`)
}

func TestEachCardHasItsOwnCacheInTheSandboxUntilItIsDone(t *testing.T) {
	for _, machine := range []string{"current", "without overlays"} {
		t.Run(machine, func(t *testing.T) {
			s := newConfinedServer(t, object{
				"workspace": "worktree:../shop", "review": "always",
				"setup": []string{"sh", "-ec", `
					for folder in $XDG_CACHE_HOME $GOMODCACHE $npm_config_cache $CARGO_HOME; do
					mkdir -p $folder; test ! -e $folder/download; echo $ANDON_TASK > $folder/download; done`},
				"check": []string{"sh", "-c", "grep $ANDON_TASK $GOMODCACHE/download"},
			})
			s.writeFile(".cache/own", "")
			s.writeFile(".cargo/credentials.toml", sandboxDecoy)
			s.writeFile(".npmrc", "registry=https://npm.example.com\n//npm.example.com/:_authToken="+sandboxDecoy+
				"\n//other.example.com/:_authToken=${NPM_TOKEN}\n")
			if machine != "current" {
				s.refuseOverlays()
			}
			s.start()
			const script = readEverything + `grep registry= ~/.npmrc; grep NPM_TOKEN ~/.npmrc
				grep $ANDON_TASK $CARGO_HOME/download`
			first := s.createCard("confined", script)
			s.waitForCard(first, task.Review, task.Completed)
			s.wantNoDecoy(s.andon("log", first))
			s.andon("approve", first)
			second := s.createCard("confined", script)
			s.waitForCard(second, task.Review, task.Completed)

			eventually(t, "only the second card has a cache", func() bool {
				caches, _ := os.ReadDir(s.home.Caches())
				return len(caches) == 1 && caches[0].Name() == second
			})
			wantNotContains(t, listFiles(t, s.path(".cache"), s.path(".cargo")), "download")
			s.andon("approve", second)
			noError(t, remove.All(s.home.Caches()))
		})
	}
}

func TestAWorkerCannotReplaceItsCheckThroughACacheInTheSandbox(t *testing.T) {
	s := newConfinedServer(t, object{"check": []string{"../.cargo/bin/check"}})
	s.writeFile(".cargo/bin/real", "#!/bin/sh\nexit 1\n")
	noError(t, os.Chmod(s.path(".cargo/bin/real"), 0o700))
	noError(t, os.Symlink("real", s.path(".cargo/bin/check")))
	s.start()
	s.failConfined("ln -sf /bin/true ~/.cargo/bin/check || cp /bin/true ~/.cargo/bin/real || true", task.CheckFailed)
}

func TestGOPATHInTheSandboxTakesTheSetupsProgramsAndNoChangeToACheckout(t *testing.T) {
	s := newConfinedServer(t, object{
		"workspace": "worktree:../go/src/shop", "check": []string{"linter"},
		"setup": []string{"sh", "-ec", "cp /bin/true ~/go/bin/linter"},
	})
	s.writeFile("go/bin/own", "")
	s.createRepository("go/src/shop")
	s.env = append(s.env, "PATH="+os.Getenv("PATH")+":"+s.path("go/bin"))
	s.start()
	s.runConfined("fails 'git branch other'; fails 'echo no >> ~/go/src/shop/prices.txt'")
}

func TestGoBuildsInTheSandboxWithWhatItsSetupDownloaded(t *testing.T) {
	s := newConfinedServer(t, nil)
	var module bytes.Buffer
	archive := zip.NewWriter(&module)
	must(must(archive.Create("example.com/jam@v1.0.0/jam.go"))(t).Write([]byte("package jam\nconst Price = 3\n")))(t)
	noError(t, archive.Close())
	s.writeFile("proxy/example.com/jam/@v/v1.0.0.zip", module.String())
	s.writeFile("proxy/example.com/jam/@v/v1.0.0.mod", "module example.com/jam\n")
	s.writeFile("proxy/example.com/jam/@v/v1.0.0.info", `{"Version":"v1.0.0"}`)
	s.writeConfig(confinedConfig(object{
		"workspace": "worktree:../shop", "env": object{"GOPROXY": "off", "GOSUMDB": "off", "CGO_ENABLED": "0"},
		"setup": []string{"sh", "-ec", "go mod init shop; GOPROXY=file://$HOME/proxy go get example.com/jam@v1.0.0"},
		"check": []string{"go", "build", "-v", "."},
	}))
	s.start()
	// A library that imports nothing builds without the standard library, which would take long.
	id := s.runConfined(`echo 'package shop; import "example.com/jam"; const Price = jam.Price' > shop.go
		go build -v .`)
	// A package is named when it is compiled, which the check need not do again.
	if log := s.andon("log", id); strings.Count(log, "\nexample.com/jam\n") != 1 {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestNpmInstallsAndTestsInTheSandbox(t *testing.T) {
	requireProgram(t, "install Node", "npm")
	s := newConfinedServer(t, object{
		"env": object{"npm_config_offline": "true", "npm_config_update_notifier": "false"},
	})
	s.writeFile(".npm/own", "")
	s.start()
	id := s.runConfined(`mkdir jam; echo '{"name": "jam", "version": "1.0.0"}' > jam/package.json
		echo 'console.log("jam is", 3)' > jam/index.js
		echo '{"scripts": {"test": "node node_modules/jam"}}' > package.json
		npm pack ./jam; npm install --no-audit ./jam-1.0.0.tgz; npm test`)
	wantContains(t, s.andon("log", id), "jam is 3")
}

func TestCargoTestsInTheSandbox(t *testing.T) {
	if _, err := exec.LookPath("cargo"); err != nil {
		skipUnlessCI(t, "cargo is not installed")
	}
	// The toolchain is the user's own, which the sandbox does not let the test change.
	toolchains := cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(os.Getenv("HOME"), ".rustup"))
	s := newConfinedServer(t, object{"env": object{"RUSTUP_HOME": toolchains, "RUSTUP_AUTO_INSTALL": "0"}})
	s.start()
	id := s.runConfined("cargo init --lib --name jam --vcs none; cargo test --offline")
	wantContains(t, s.andon("log", id), "1 passed")
}
