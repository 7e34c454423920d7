package worktree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
)

// These limits keep a folder of dependencies or a dump out of the repository, where it would stay for ever.
const (
	maxFileBytes   = 100 << 20
	maxFolderFiles = 5000
	maxFolderBytes = 1 << 30
)

// sizesInGit returns the room that each changed file or link would take in the repository. LFS files take none.
func (c *card) sizesInGit(ctx context.Context, work []change) (map[string]int64, error) {
	sizes := map[string]int64{}
	var large []string
	for _, f := range work {
		info, err := os.Lstat(filepath.Join(c.Worktree, f.path))
		if err != nil || info.IsDir() || f.modeNow == absentMode {
			continue
		}
		sizes[f.path] = info.Size()
		if info.Size() > maxFolderBytes/maxFolderFiles {
			large = append(large, f.path)
		}
	}
	if len(large) == 0 {
		return sizes, nil
	}
	fields, err := c.tree.runner().reading(nulSeparated(large)).fields(ctx, "check-attr", "-z", "--stdin", "filter")
	for attribute := range slices.Chunk(fields, 3) {
		if attribute[len(attribute)-1] == "lfs" {
			sizes[attribute[0]] = 0
		}
	}
	return sizes, err
}

func oversizedFolders(work []change, index []indexed, sizes map[string]int64) []withheld {
	var held []withheld
	for _, group := range groupNewFiles(work, index) {
		var total int64
		for _, file := range group.files {
			total += sizes[file]
		}
		if len(group.files) <= maxFolderFiles && (total <= maxFolderBytes || len(group.files) == 1) {
			continue
		}
		for _, path := range group.paths() {
			held = append(held, withheld{storedPath(path), largeFolder})
		}
	}
	return held
}
