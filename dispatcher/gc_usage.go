package dispatcher

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"andon/internal/config"
	"andon/store"
)

// usage knows which entries of the data folder may still be needed, and why.
type usage struct {
	home  config.Home
	needs *store.Needs
	// folders maps the real path of each folder that has entries to its name, such as "runs".
	folders map[string]string
	// entries has the reason for each entry that a workspace or a repository is in, or is reached through.
	entries map[string]string
	// resolved holds the paths that have been followed.
	resolved map[string]bool
}

// findUsage returns a usage whose needs the caller must close.
func (d *Dispatcher) findUsage(ctx context.Context) (*usage, error) {
	needs, err := d.store.Tasks.Needs(ctx)
	if err != nil {
		return nil, err
	}
	inUse, err := d.store.Tasks.FoldersInUse(ctx)
	if err != nil {
		needs.Close()
		return nil, err
	}
	u := &usage{
		home:     d.home,
		needs:    needs,
		folders:  map[string]string{},
		entries:  map[string]string{},
		resolved: map[string]bool{},
	}
	for folder := range entryPatterns {
		if path, err := filepath.EvalSymlinks(filepath.Join(string(d.home), folder)); err == nil {
			u.folders[path] = folder
		}
	}
	u.addNewFolders()
	// These add the repositories of finished cards, which hold their branches.
	for _, path := range inUse {
		u.add(path, "another card uses it as a workspace or a repository")
	}
	return u, nil
}

// reasonToKeep says why an entry, such as "runs/t_1a2b3c4d-7", may still be needed. It returns "" if it is not.
func (u *usage) reasonToKeep(ctx context.Context, name string) (string, error) {
	inUse, err := u.reasonInUse(ctx, name)
	return cmp.Or(u.needs.Reason(cardOf(name)), inUse), err
}

// reasonInUse is like [usage.reasonToKeep], but counts only the use of an entry as a workspace or a repository.
func (u *usage) reasonInUse(ctx context.Context, name string) (string, error) {
	if err := u.needs.Refresh(ctx); err != nil {
		return "", err
	}
	u.addNewFolders()
	return u.entries[name], nil
}

func (u *usage) addNewFolders() {
	for _, folder := range u.needs.TakeFolders() {
		u.add(cmp.Or(folder.Path, u.home.Scratch(folder.Card)), folder.Reason)
	}
}

// maxLinks is how many symbolic links one path may lead through, as on Linux. It ends a loop of links.
const maxLinks = 40

// add follows a path as the kernel does, and records each entry on the way. Resolving the whole path would not do,
// because a link that only passes through an entry needs that entry too.
func (u *usage) add(path, reason string) {
	if u.resolved[path] {
		return
	}
	u.resolved[path] = true
	dir := "/"
	rest := path
	for links := 0; rest != "" && links <= maxLinks; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		if folder, hasEntries := u.folders[dir]; hasEntries {
			name := filepath.Join(folder, part)
			u.entries[name] = cmp.Or(u.entries[name], reason)
		}
		target, err := os.Readlink(filepath.Join(dir, part))
		if err != nil {
			dir = filepath.Join(dir, part)
			continue
		}
		links++
		rest = target + "/" + rest
		if filepath.IsAbs(target) {
			dir = "/"
		}
	}
}
