package worktree

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"andon/internal/task"
)

// RecordSuffix turns the path of a worktree into the path of its record.
const RecordSuffix = ".json"

// record is what Andon knows about a card's worktree. It is stored beside the worktree, where a sandboxed worker
// cannot write, and it is saved before each step that a kill could leave half done.
// Keys may be added, but none renamed.
type record struct {
	Repository string `json:"repository"`
	// Admin is the name of the worktree's folder under "worktrees" in the repository.
	Admin string `json:"admin,omitempty"`
	Phase phase  `json:"phase"`
	// Tip is the card's commit as Andon last left it. From is the commit of the files while they move to Tip.
	Tip  string `json:"tip,omitempty"`
	From string `json:"from,omitempty"`
	// Unused is true while the branch is one that Andon has created and that nothing has been done on.
	Unused bool `json:"unused,omitempty"`
	// Detached is true if the card has given up its branch to another card.
	Detached bool `json:"detached,omitempty"`
	SetUp    bool `json:"set_up,omitempty"`
	// Replaced is true if a new folder has taken the worktree's place since the latest run of work started.
	Replaced bool `json:"replaced,omitempty"`

	// These are as in [task.WorktreeChanges].
	BaseBranch  string `json:"base_branch,omitempty"`
	BaseSetting string `json:"base_setting,omitempty"`
	Start       string `json:"start,omitempty"`
	// Parents has the commit that was last taken from each parent.
	Parents map[task.ID]string `json:"parents,omitempty"`

	// Trusted names the programs that git may run for this card. Untrusted names those that have appeared since.
	Trusted   []setting `json:"trusted,omitempty"`
	Untrusted []setting `json:"untrusted,omitempty"`

	// Withheld is the work that could not be committed, and Secrets identifies the secrets that were found in it.
	Withheld   []withheld    `json:"withheld,omitempty"`
	Secrets    []fingerprint `json:"secrets,omitempty"`
	Byproducts []byproduct   `json:"byproducts,omitempty"`
	// EarlierStashes lists the stashes that the card's branch had when this record was started.
	EarlierStashes []string `json:"earlier_stashes,omitempty"`
	// Staged lists the by-products that a worker has staged, and so may have meant to deliver.
	Staged []storedPath `json:"staged,omitempty"`
	// Rescued lists the branches to which the latest run's work went because it did not fit on the card's.
	Rescued []string `json:"rescued,omitempty"`

	// Marked lists the conflicts that were ever committed with markers, and Chosen those that a person has decided.
	Marked []task.Conflict `json:"marked,omitempty"`
	Chosen []task.Conflict `json:"chosen,omitempty"`
}

// phase says what a difference between the worktree's files and its commit means.
type phase string

const (
	// creating means that the worktree is not known to be whole. It holds no work, and is created again.
	creating phase = "creating"
	// adopting means that the first release left the checkout half done, or that the folder was replaced.
	// A missing file was never there.
	adopting phase = "adopting"
	// working means that any difference is the card's work.
	working phase = "working"
	// moving means that the branch may have moved to Tip while the files have not.
	moving phase = "moving"
	// running means that the setup or the check has the worktree, so any difference is a by-product.
	running phase = "running"
)

// loadRecord returns the record of a worktree, which has no phase if there is none.
func loadRecord(worktree string) (record, error) {
	var r record
	data, err := os.ReadFile(worktree + RecordSuffix)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err != nil {
		return r, err
	}
	if err := json.Unmarshal(data, &r); err != nil {
		return r, fmt.Errorf("%s is damaged, so delete it: %w", worktree+RecordSuffix, err)
	}
	return r, nil
}

// save replaces the record atomically. The temporary file has a fixed name, so that kills cannot pile them up.
func (r record) save(worktree string) error {
	data, err := json.MarshalIndent(r, "", "\t")
	if err != nil {
		return err
	}
	if hasContent(worktree+RecordSuffix, string(data)) {
		return nil
	}
	file, err := os.OpenFile(draftOfRecord(worktree), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Write(data); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return os.Rename(file.Name(), worktree+RecordSuffix)
}

// adminFolder returns the path of the worktree's folder in the repository, or "" if that is not known or is gone.
func (r record) adminFolder() string {
	if admin := filepath.Join(r.Repository, "worktrees", r.Admin); r.Admin != "" && isFolder(admin) {
		return admin
	}
	return ""
}

func draftOfRecord(worktree string) string {
	return worktree + RecordSuffix + ".new"
}

// storedPath is a path in a worktree. It is stored escaped, because JSON cannot hold a name that is not UTF-8.
type storedPath string

func (p storedPath) MarshalText() ([]byte, error) {
	return []byte(url.PathEscape(string(p))), nil
}

func (p *storedPath) UnmarshalText(text []byte) error {
	path, err := url.PathUnescape(string(text))
	*p = storedPath(path)
	return err
}
