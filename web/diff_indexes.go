package web

import (
	"log/slog"
	"os"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"andon/internal/diff"
	"andon/internal/rundir"
)

// indexCache holds the indexes of the diffs that people are reading, so that an update of a page parses none.
type indexCache struct {
	recent *lru.Cache[patchVersion, diff.Index]
}

// patchVersion tells a patch from a later one at its path, as after a restore.
type patchVersion struct {
	path     string
	modified time.Time
}

func newIndexCache() *indexCache {
	recent, _ := lru.New[patchVersion, diff.Index](16) // This fails only for a size below one.
	return &indexCache{recent: recent}
}

// get returns an empty index for a patch that is missing or cannot be read. The caller must not change the index.
func (c *indexCache) get(patch rundir.Patch) diff.Index {
	info, err := os.Stat(patch.Path())
	if err != nil {
		return diff.Index{}
	}
	version := patchVersion{patch.Path(), info.ModTime()}
	if index, found := c.recent.Get(version); found {
		return index
	}
	index, err := patch.Index()
	if err != nil {
		slog.Warn("could not read a diff", "path", patch.Path(), "error", err)
		return diff.Index{}
	}
	c.recent.Add(version, index)
	return index
}
