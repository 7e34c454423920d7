package sandbox

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"andon/internal/realpath"
)

// runFolder has the sockets of the system's services, through which a program could have others started outside.
const runFolder = "/run"

type mountKind int

const (
	readOnly mountKind = iota
	writable
	overlay
	temporary
	services
	hidden
	private
	standIn
	symlink
)

// isEmpty reports whether the mount shows nothing of what it covers.
func (k mountKind) isEmpty() bool {
	return k == temporary || k == services || k.conceals()
}

// conceals reports whether what the mount covers must stay out of sight, even if it is needed.
func (k mountKind) conceals() bool {
	return k == hidden || k == private || k == standIn
}

type mount struct {
	kind mountKind
	// source is what a bind shows, an overlay's folder of changes, or a link's target.
	source string
	work   string
}

// mountTable maps each path without symbolic links to what is mounted there.
type mountTable map[string]mount

func (l Layout) mounts() (mountTable, error) {
	table := mountTable{"/": {kind: readOnly}}
	var links []realpath.Link
	add := func(path string, m mount) {
		path, via := realpath.Trace(path)
		if !exists(path) || path == "/" {
			return
		}
		if m.source == "" {
			m.source = path
		}
		table[path] = m
		if m.kind != hidden {
			links = append(links, via...)
		}
	}
	addAll := func(paths []string, kind mountKind) {
		for _, path := range paths {
			add(path, mount{kind: kind})
		}
	}
	add(runFolder, mount{kind: services})
	addAll(l.Temporary, temporary)
	for _, o := range l.Overlays {
		add(o.Path, mount{kind: overlay, source: o.Changes, work: o.Work})
	}
	addAll(l.Writable, writable)
	addAll(l.ReadOnly, readOnly)
	addAll(l.Hidden, hidden)
	addAll(l.Private, private)
	for _, b := range l.Binds {
		table[table.placeOf(b.Target)] = mount{kind: standIn, source: b.Source}
		_, via := realpath.Trace(filepath.Dir(b.Target))
		links = append(links, via...)
	}

	for _, path := range slices.Concat(l.Needed, resolverFiles("/etc/resolv.conf")) {
		links = append(links, table.reveal(path)...)
	}
	for _, path := range l.Protected {
		table.protect(path)
	}
	table.dropCovered()
	table.pinFolders()
	for _, link := range links {
		if _, m := table.above(link.Path); m.kind.isEmpty() {
			table[link.Path] = mount{kind: symlink, source: link.Target}
		}
	}
	return table, table.checkLinks(l.Writable)
}

// above returns the nearest mount that a path is in, other than its own.
func (t mountTable) above(path string) (string, mount) {
	for {
		path = filepath.Dir(path)
		if m, found := t[path]; found {
			return path, m
		}
	}
}

// placeOf returns where a bind's target is in the sandbox. A link in a concealed folder is not there to be followed.
func (t mountTable) placeOf(target string) string {
	place := filepath.Join(realpath.Of(filepath.Dir(target)), filepath.Base(target))
	if _, m := t.above(place); m.kind.conceals() {
		return place
	}
	return realpath.Of(target)
}

// reveal makes a needed path readable, and returns the links on the way to it. In a temporary folder it reveals the
// whole entry that the path is in, because a program needs the files that were installed with it.
func (t mountTable) reveal(path string) []realpath.Link {
	path, via := realpath.Trace(path)
	if !exists(path) {
		return nil
	}
	folder, m := t.above(path)
	if _, mounted := t[path]; !mounted && (m.kind == temporary || m.kind == services) {
		entry := path
		for m.kind == temporary && filepath.Dir(entry) != folder {
			entry = filepath.Dir(entry)
		}
		t[entry] = mount{kind: readOnly, source: entry}
	}
	return via
}

func (t mountTable) protect(path string) {
	path = realpath.Of(path)
	_, mounted := t[path]
	if _, m := t.above(path); !mounted && m.kind == writable && exists(path) {
		t[path] = mount{kind: readOnly, source: path}
	}
}

// dropCovered leaves out what is hidden already, whose name would otherwise show.
func (t mountTable) dropCovered() {
	for path, m := range t {
		if _, outer := t.above(path); m.kind == hidden && outer.kind.isEmpty() {
			delete(t, path)
		}
	}
}

// pinFolders turns each writable folder on the way to a mount into a mount, which cannot be renamed.
// A program could otherwise move a protected file aside with its folder, and put its own in that place.
func (t mountTable) pinFolders() {
	for _, path := range slices.Collect(maps.Keys(t)) {
		top, m := t.above(path)
		if m.kind != writable {
			continue
		}
		for folder := filepath.Dir(path); folder != top; folder = filepath.Dir(folder) {
			t[folder] = mount{kind: writable, source: folder}
		}
	}
}

// checkLinks refuses a writable path that a confined program could have pointed anywhere.
func (t mountTable) checkLinks(writablePaths []string) error {
	for _, path := range writablePaths {
		_, links := realpath.Trace(path)
		for _, link := range links {
			if _, m := t.above(link.Path); m.kind == writable {
				return fmt.Errorf("%s cannot be made writable, as a worker can change where the link %s leads",
					path, link.Path)
			}
		}
	}
	return nil
}

// args returns the options for the mounts, with each folder before what is inside it.
func (t mountTable) args() []string {
	var args, last []string
	for _, path := range slices.Sorted(maps.Keys(t))[1:] { // The first is the root, which every sandbox has.
		switch m := t[path]; {
		case m.kind == readOnly:
			args = append(args, "--ro-bind", m.source, path)
		case m.kind == writable || m.kind == standIn:
			args = append(args, "--bind", m.source, path)
		case m.kind == overlay:
			args = append(args, "--overlay-src", path, "--overlay", m.source, m.work, path)
		case m.kind == symlink:
			args = append(args, "--symlink", m.source, path)
		case !isFolder(path):
			// Unlike a file that cannot be opened, an empty one is no error to the program that looks for keys in it.
			args = append(args, "--dev-bind", "/dev/null", path)
		case m.kind == hidden:
			// A write must fail, and not be lost. The folder is closed last, because mounts are created in it.
			args = append(args, "--tmpfs", path)
			last = append(last, "--remount-ro", path)
		default:
			args = append(args, "--tmpfs", path)
		}
	}
	return append(args, last...)
}
