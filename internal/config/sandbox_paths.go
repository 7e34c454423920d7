package config

import (
	"fmt"
	"slices"

	"andon/internal/realpath"
	"andon/internal/task"
	"andon/internal/text"
)

// CachesFolder has an entry for each card whose builds have run in the sandbox, and that is not finished yet.
const CachesFolder = "caches"

// Caches is the folder that holds each card's cache.
func (h Home) Caches() string { return h.path(CachesFolder) }

// Cache keeps what a card's builds download and compile in the sandbox.
func (h Home) Cache(id task.ID) string { return h.path(CachesFolder, string(id)) }

// ownEntries are Andon's own files and folders in the data folder. A person may keep others there.
var ownEntries = []string{
	"admin.token", "andon.db", "andon.db-shm", "andon.db-wal", "backup.started", "backups", "bin", "config.yaml",
	"config.lock", "gc.cutoff", "inputs", "removals.jsonl", "server.url", SchemaName,
	CachesFolder, ConversationsFolder, RunsFolder, ScratchFolder, WorktreesFolder,
}

// OwnPaths returns the data folder and Andon's entries in it, which may be links to another disk.
func (h Home) OwnPaths() []string {
	paths := []string{string(h)}
	for _, name := range ownEntries {
		paths = append(paths, h.path(name))
	}
	return paths
}

// IsPrivate reports whether a path is the data folder, or is part of Andon's own files in it. The workspace of one
// card does not count, because a person may let another card work there.
func (h Home) IsPrivate(path string) bool {
	path = realpath.Of(path)
	return path == realpath.Of(string(h)) || slices.ContainsFunc(ownEntries, func(name string) bool {
		entry := realpath.Of(h.path(name))
		if name == ScratchFolder || name == WorktreesFolder {
			return path == entry
		}
		return realpath.Within(entry, path)
	})
}

// CheckWritable returns an error for a path that a profile must not make writable in the sandbox.
func (h Home) CheckWritable(path string) error {
	if realpath.Contains(path, string(h)) || h.IsPrivate(path) {
		return fmt.Errorf("%s would expose the data folder: name a folder beside it", text.Quote(path))
	}
	for _, system := range []string{"/proc", "/sys", "/dev"} {
		if realpath.Contains(system, path) {
			return fmt.Errorf("%s cannot be writable, as it is in %s", text.Quote(path), system)
		}
	}
	return nil
}
