package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"andon/internal/proc"
	"andon/internal/realpath"
)

// Caches gives build tools somewhere to write, without letting them change the user's own caches.
type Caches struct {
	// Folder receives all that they write, and may be used again by a later sandbox.
	Folder string
	// Env is the environment of the command.
	Env []string
	// Overlay lets them start from what the user's caches have. Without it, they start empty.
	Overlay bool
	// IsWritable reports whether a folder needs no stand-in, and IsHidden whether its content must not be used.
	IsWritable, IsHidden func(path string) bool
}

// cache is a folder that a tool writes to, and the variable that tells the tool where it is.
type cache struct {
	variable, path string
}

// list returns the user's caches, with each before those that may be inside it.
func (c Caches) list() []cache {
	home := proc.Getenv(c.Env, "HOME")
	at := func(variable string, usual ...string) cache {
		given, _, _ := strings.Cut(proc.Getenv(c.Env, variable), ":")
		return cache{variable, cmp.Or(given, filepath.Join(usual...))}
	}
	general := at("XDG_CACHE_HOME", home, ".cache")
	gopath := at("GOPATH", home, "go")
	return []cache{
		general,
		gopath,
		at("GOCACHE", general.path, "go-build"),
		at("GOMODCACHE", gopath.path, "pkg", "mod"),
		at("npm_config_cache", home, ".npm"),
		at("CARGO_HOME", home, ".cargo"),
		at("RUSTUP_HOME", home, ".rustup"),
	}
}

// AddTo creates the folders, adds them to a layout, and returns the command's environment.
// Every variable is set, because a tool's own settings may name a folder that is read-only.
func (c Caches) AddTo(layout *Layout) ([]string, error) {
	env := c.Env
	var overlaid []string
	for _, cache := range c.list() {
		own := filepath.Join(c.Folder, strings.ToLower(cache.variable))
		usable := filepath.IsAbs(cache.path) && !c.IsHidden(cache.path)
		isCovered := func(folder string) bool { return realpath.Contains(folder, cache.path) }
		var err error
		switch {
		case usable && (c.IsWritable(cache.path) || slices.ContainsFunc(overlaid, isCovered)):
			if proc.Getenv(env, cache.variable) != "" {
				continue
			}
		case usable && c.Overlay && isFolder(cache.path) && !realpath.Contains(cache.path, c.Folder):
			overlaid = append(overlaid, cache.path)
			err = addOverlay(layout, cache.path, own)
			// People keep their checkouts here. A write to one must fail, and not end up in the cache.
			if sources := filepath.Join(cache.path, "src"); cache.variable == "GOPATH" && !c.IsWritable(sources) {
				layout.ReadOnly = append(layout.ReadOnly, sources)
			}
		case cache.variable == "RUSTUP_HOME":
			// An empty one has no compiler, and the user's works although it is read-only.
			layout.Needed = append(layout.Needed, cache.path)
			continue
		default:
			err = addStandIn(layout, cache, own)
			cache.path = own
		}
		if err != nil {
			return nil, err
		}
		env = proc.Setenv(env, cache.variable, cache.path)
	}
	return env, nil
}

func addOverlay(layout *Layout, path, own string) error {
	o := Overlay{Path: path, Changes: own + ".changes", Work: own + ".work"}
	layout.Overlays = append(layout.Overlays, o)
	if err := os.MkdirAll(o.Changes, 0o700); err != nil {
		return err
	}
	return os.MkdirAll(o.Work, 0o700)
}

func addStandIn(layout *Layout, cache cache, own string) error {
	layout.Writable = append(layout.Writable, own)
	if err := os.MkdirAll(own, 0o700); err != nil {
		return err
	}
	// Cargo keeps its settings, which may name a registry, in the same folder as its downloads.
	if settings := filepath.Join(cache.path, "config.toml"); cache.variable == "CARGO_HOME" && exists(settings) {
		layout.Needed = append(layout.Needed, settings)
		_ = os.Symlink(settings, filepath.Join(own, "config.toml")) // It is there already after the first time.
	}
	return nil
}

// npmSecret matches a line of .npmrc that signs in to a registry, by a key or by a password in an address.
var npmSecret = regexp.MustCompile(`(?im)^.*((_auth|_authToken|_password|\bkey)\s*=|://[^/\s]*@).*$`)

// npmVariable matches a line whose value is only the name of a variable, which is how a token is passed to npm.
var npmVariable = regexp.MustCompile(`^[^=@]*=\s*"?\$\{\w+\??\}"?\s*$`)

// AddNpmSettings shows a copy of the user's .npmrc that has no secrets, because that file also names the registry.
func (c Caches) AddNpmSettings(layout *Layout) error {
	path := filepath.Join(proc.Getenv(c.Env, "HOME"), ".npmrc")
	if !filepath.IsAbs(path) || !exists(path) || !c.IsHidden(path) || c.IsHidden(filepath.Dir(path)) {
		return nil
	}
	settings, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	copied := filepath.Join(c.Folder, "npmrc")
	layout.Binds = append(layout.Binds, Bind{Source: copied, Target: path})
	_ = os.Remove(copied) // An earlier command may have taken away the permission to write it.
	return os.WriteFile(copied, npmSecret.ReplaceAllFunc(settings, npmVariable.Find), 0o600)
}
