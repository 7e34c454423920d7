package dispatcher

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"andon/internal/config"
	"andon/internal/proc"
	"andon/store"
)

// usage knows which entries of the data folder may still be needed, and why.
type usage struct {
	home  config.Home
	needs *store.Needs
	// folders maps the real path of each folder that has entries to its name, such as "runs".
	folders map[string]string
	// workedIn has the entries that a workspace or a repository is in, or is reached through.
	workedIn reached
	// indirect has the entries to which some other path leads. They stop gc, but not `andon rm`.
	indirect reached
}

// reached holds the entries that some paths lead to or through.
type reached struct {
	reasons  map[string]string // reasons has the reason for each entry.
	followed map[string]bool   // followed holds the paths.
}

func newReached() reached {
	return reached{reasons: map[string]string{}, followed: map[string]bool{}}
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
		workedIn: newReached(),
		indirect: newReached(),
	}
	for folder := range entryPatterns {
		if path, err := filepath.EvalSymlinks(filepath.Join(string(d.home), folder)); err == nil {
			u.folders[path] = folder
		}
	}
	u.addNewFolders()
	// These add the repositories of finished cards, which hold their branches.
	for _, path := range inUse {
		u.add(u.workedIn, path, "another card uses it as a workspace or a repository")
	}
	return u, nil
}

// addIndirectUses adds the workspaces of the cards that finished after a time, the programs that PATH leads to,
// and the paths that are mentioned.
func (u *usage) addIndirectUses(ctx context.Context, s *store.Store, after time.Time) error {
	recent, err := s.Tasks.RecentWorkspaces(ctx, after)
	if err != nil {
		return err
	}
	for _, folder := range recent {
		u.add(u.indirect, folder.Path, folder.Reason)
	}
	for _, r := range s.Policy().References() {
		if len(r.Program.Command) == 0 {
			continue
		}
		env := proc.Environ(r.Program.Environment(os.Environ()))
		if path, err := proc.LookPath(r.Program.Command[0], env); err == nil {
			u.add(u.indirect, path, r.From+" runs a program in it")
		}
	}
	u.addNewMentions()
	return nil
}

// reasonToKeep says why an entry, such as "runs/t_1a2b3c4d-7", may still be needed. It returns "" if it is not.
func (u *usage) reasonToKeep(ctx context.Context, name string) (string, error) {
	inUse, err := u.reasonInUse(ctx, name)
	u.addNewMentions()
	return cmp.Or(u.needs.Reason(cardOf(name)), inUse, u.indirect.reasons[name]), err
}

// reasonInUse is like [usage.reasonToKeep], but counts only the use of an entry as a workspace or a repository.
func (u *usage) reasonInUse(ctx context.Context, name string) (string, error) {
	if err := u.needs.Refresh(ctx); err != nil {
		return "", err
	}
	u.addNewFolders()
	return u.workedIn.reasons[name], nil
}

func (u *usage) addNewFolders() {
	for _, folder := range u.needs.TakeFolders() {
		u.add(u.workedIn, cmp.Or(folder.Path, u.home.Scratch(folder.Card)), folder.Reason)
	}
}

func (u *usage) addNewMentions() {
	for path, reason := range u.needs.TakeMentionedPaths() {
		if rest, inHome := strings.CutPrefix(path, "~"); inHome {
			path = os.Getenv("HOME") + rest
		}
		u.add(u.indirect, path, reason)
	}
}

// maxLinks is how many symbolic links one path may lead through, as on Linux. It ends a loop of links.
const maxLinks = 40

// add follows a path as the kernel does, and records each entry on the way. Resolving the whole path would not do,
// because a link that only passes through an entry needs that entry too.
func (u *usage) add(to reached, path, reason string) {
	if to.followed[path] {
		return
	}
	to.followed[path] = true
	dir := "/"
	rest := path
	for links := 0; rest != "" && links <= maxLinks; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		if folder, hasEntries := u.folders[dir]; hasEntries {
			name := filepath.Join(folder, part)
			to.reasons[name] = cmp.Or(to.reasons[name], reason)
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
