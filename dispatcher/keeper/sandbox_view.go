package keeper

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"andon/dispatcher/agent"
	"andon/dispatcher/sandbox"
	"andon/internal/config"
	"andon/internal/proc"
	"andon/internal/realpath"
	"andon/internal/rundir"
)

// view is what one command sees from inside the sandbox.
type view struct {
	rundir.Sandbox
	home   config.Home
	layout sandbox.Layout
	env    []string
	// root is the workspace, or the whole of the worktree that it is in.
	root    string
	mirrors []*sandbox.Mirror
}

func (k *keeper) viewFor(command proc.Command, isWorker bool) (*view, error) {
	v := &view{Sandbox: *k.spec.Sandbox, home: config.Home(k.spec.Sandbox.DataFolder), env: command.Env}
	if err := v.addWorkspace(k, command.Dir, isWorker); err != nil {
		return nil, err
	}
	if err := v.addWritable(); err != nil {
		return nil, err
	}
	if err := v.addRunFiles(k.dir, command.Stdin); err != nil {
		return nil, err
	}
	v.addPrograms(command.Path)
	v.addTemporaryFolders()
	if err := v.addCaches(!k.sandbox.withoutOverlays); err != nil {
		return nil, err
	}
	switch {
	case k.spec.AgentLaunch == nil:
		v.layout.ReadOnly = append(v.layout.ReadOnly, k.dir.ToolsFolder())
	case isWorker:
		// An agent's tools folder has a copy of its sign-in, so its setup and its check do not get that folder.
		return v, v.addAgent(agentOptions(k.dir, k.spec))
	}
	return v, nil
}

// addWritable adds the profile's writable paths. They are checked again, because a link may have changed.
func (v *view) addWritable() error {
	for _, path := range v.Writable {
		if err := v.home.CheckWritable(path); err != nil {
			return err
		}
		if _, err := os.Stat(path); err != nil {
			if err := os.MkdirAll(path, 0o700); err != nil {
				return fmt.Errorf("a writable path is missing: %w", err)
			}
		}
		v.layout.Writable = append(v.layout.Writable, path)
	}
	return nil
}

// addRunFiles adds what a worker and its tools need from the data folder. No folder there is writable, so a worker
// cannot leave a link or a named pipe for the keeper or the server to open.
func (v *view) addRunFiles(dir rundir.Dir, stdin string) error {
	// The folder must be there from the start for an attachment that arrives later to appear in it.
	if err := os.MkdirAll(v.Inputs, 0o700); err != nil {
		return err
	}
	if err := dir.CreateMountedFiles(); err != nil {
		return err
	}
	v.layout.Writable = append(v.layout.Writable, dir.WaitLock())
	// The binary's folder is mounted, and not the file, because an upgrade replaces that.
	binaries := filepath.Dir(v.home.Binary())
	v.layout.Hidden = slices.DeleteFunc(slices.Clone(v.Hidden), func(path string) bool { return path == binaries })
	v.layout.ReadOnly = append(v.layout.ReadOnly, binaries, v.Inputs, dir.ContextFile(), dir.BodyFile())
	if stdin != os.DevNull {
		v.layout.ReadOnly = append(v.layout.ReadOnly, stdin)
	}
	// The tools find a server that has restarted on another address through this file.
	v.mirrors = append(v.mirrors, &sandbox.Mirror{Original: v.home.URLFile(), Copy: dir.URLCopy()})
	v.layout.Binds = append(v.layout.Binds, sandbox.Bind{Source: dir.URLCopy(), Target: v.home.URLFile()})
	return nil
}

// addPrograms keeps a worker from changing what runs later, in the sandbox or outside: the profile's programs,
// and whatever is found on PATH, such as Andon's own git.
func (v *view) addPrograms(program string) {
	folders := filepath.SplitList(proc.Getenv(v.env, "PATH"))
	folders = slices.DeleteFunc(folders, func(folder string) bool { return !filepath.IsAbs(folder) })
	v.layout.Protected = slices.Concat(v.layout.Protected, v.Programs, folders, []string{v.Bubblewrap})
	for _, path := range slices.Concat([]string{program}, v.Programs, v.Arguments, folders) {
		v.need(path)
	}
	if home := proc.Getenv(v.env, "HOME"); filepath.IsAbs(home) {
		v.layout.Needed = append(v.layout.Needed, home)
	}
}

// need keeps a path readable. If a person keeps it in the data folder, that goes for all of their folder there.
func (v *view) need(path string) {
	final, links := realpath.Trace(path)
	places := []string{final}
	for _, link := range links {
		if v.isWritable(filepath.Dir(link.Path)) {
			return // A worker may have made this link, to be shown what it leads to.
		}
		places = append(places, link.Path)
	}
	v.layout.Needed = append(v.layout.Needed, path)
	data := realpath.Of(v.DataFolder)
	for _, place := range places {
		if !realpath.Within(data, place) || v.home.IsPrivate(place) || v.isWritable(place) {
			continue
		}
		for place != data && !v.home.IsPrivate(filepath.Dir(place)) {
			place = filepath.Dir(place)
		}
		if !v.home.IsPrivate(place) {
			v.layout.ReadOnly = append(v.layout.ReadOnly, place)
		}
	}
}

func (v *view) addTemporaryFolders() {
	for _, folder := range []string{"/tmp", "/var/tmp", proc.Getenv(v.env, "TMPDIR")} {
		if filepath.IsAbs(folder) && !v.isWritable(folder) {
			v.layout.Temporary = append(v.layout.Temporary, folder)
		}
	}
}

// isWritable reports whether a path is in the workspace or in a writable path, and not hidden there.
func (v *view) isWritable(path string) bool {
	return slices.ContainsFunc(append([]string{v.root}, v.Writable...), func(folder string) bool {
		return realpath.Contains(folder, path) && !slices.ContainsFunc(v.Hidden, func(hidden string) bool {
			return realpath.Contains(folder, hidden) && realpath.Contains(hidden, path)
		})
	})
}

func (v *view) addCaches(overlay bool) (err error) {
	if err := os.MkdirAll(v.Cache, 0o700); err != nil {
		return err
	}
	inHome := v.hasHome()
	caches := sandbox.Caches{
		Folder:  v.Cache,
		Env:     v.env,
		Overlay: overlay,
		IsWritable: func(path string) bool {
			// The user's caches are no part of the work, even in a workspace that happens to contain them.
			return v.isWritable(path) && !inHome
		},
		IsHidden: func(path string) bool {
			return slices.ContainsFunc(v.Hidden, func(hidden string) bool { return realpath.Contains(hidden, path) })
		},
	}
	if err := caches.AddNpmSettings(&v.layout); err != nil {
		return err
	}
	v.env, err = caches.AddTo(&v.layout)
	v.protectProgramsInCaches()
	return err
}

// protectProgramsInCaches keeps a worker from replacing its own check's program, such as ~/.cargo/bin/cargo.
// The whole folder is protected, because the program may be a link.
func (v *view) protectProgramsInCaches() {
	for _, overlay := range v.layout.Overlays {
		for _, program := range v.Programs {
			if realpath.Contains(overlay.Path, filepath.Dir(filepath.Dir(program))) {
				v.layout.ReadOnly = append(v.layout.ReadOnly, filepath.Dir(program))
			}
			if realpath.Contains(overlay.Path, program) {
				v.layout.ReadOnly = append(v.layout.ReadOnly, program)
			}
		}
	}
}

func (v *view) addAgent(options agent.Options) error {
	mirrors, err := agent.Mount(options, &v.layout)
	v.mirrors = append(v.mirrors, mirrors...)
	return err
}
