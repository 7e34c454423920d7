// Package diff reads the patches that git writes. It lists their files, keeps them within a size, and numbers their
// lines. It runs no program and opens no file.
package diff

import (
	"path"
	"slices"
	"strings"
)

// Index lists the files of a patch, so that one of them can be shown without reading the others.
// It is stored in a run's folder, so keys may be added, but none renamed.
type Index struct {
	Files []File `json:"files"`
	// Cut is true if the patch ends early, as the first release left a long one. The later files are then missing.
	Cut bool `json:"cut,omitempty"`
}

// File is one file's part of a patch.
type File struct {
	// Path is the file's name after the change, as [DisplayPath] writes it.
	Path string `json:"path"`
	// OldPath is set only if the file was renamed.
	OldPath string `json:"old_path,omitempty"`
	// OldMode and Mode are git's octal modes. OldMode is empty for a new file, and Mode for a deleted one.
	// Both are empty if the patch names neither.
	OldMode string `json:"old_mode,omitempty"`
	Mode    string `json:"mode,omitempty"`
	Binary  bool   `json:"binary,omitempty"`
	Added   int    `json:"added,omitempty"`
	Removed int    `json:"removed,omitempty"`
	// Lines is the number of lines that [ParseLines] finds in the file's text.
	Lines int `json:"lines,omitempty"`
	// Offset and Size say where in the patch that text is.
	Offset int64 `json:"offset"`
	Size   int64 `json:"size"`
	// Omitted is true if the text was left out for its size. Added and Removed still count all of it.
	Omitted bool `json:"omitted,omitempty"`
	// Generated is true if the repository's attributes say that a program writes the file.
	Generated bool `json:"generated,omitempty"`

	// rawPath is the name as git knows it.
	rawPath string
}

// RawPath returns the name by which git knows the file. It is empty in an index that was stored and read back.
func (f File) RawPath() string {
	return f.rawPath
}

// Totals counts the lines that all of the files add and remove.
func (x Index) Totals() (added, removed int) {
	for _, file := range x.Files {
		added += file.Added
		removed += file.Removed
	}
	return added, removed
}

// PathOn returns the file's name before the change if old is true, and otherwise after it.
func (f File) PathOn(old bool) string {
	if old && f.OldPath != "" {
		return f.OldPath
	}
	return f.Path
}

// modeNames has the modes that are worth a word. An ordinary file has none.
var modeNames = map[string]string{"100755": "executable", "120000": "symbolic link", "160000": "submodule"}

// Notes lists what a reader must know about the change that its lines do not show, such as "new" or "binary".
func (f File) Notes() []string {
	var notes []string
	switch {
	case f.OldMode == "" && f.Mode != "":
		notes = append(notes, "new")
	case f.OldMode != "" && f.Mode == "":
		notes = append(notes, "deleted")
	case f.OldPath != "":
		notes = append(notes, "renamed from "+f.OldPath)
	}
	if f.Mode != "" && f.Mode != f.OldMode {
		if name := modeNames[f.Mode]; name != "" {
			notes = append(notes, name)
		} else if oldName := modeNames[f.OldMode]; oldName != "" {
			notes = append(notes, "no longer "+oldName)
		}
	}
	if f.Binary {
		notes = append(notes, "binary")
	}
	return notes
}

// A file whose change is above either of these limits starts folded.
const (
	maxUnfoldedLines = 500
	maxUnfoldedBytes = 64 << 10
)

var (
	generatedNames    = []string{"go.sum", "go.work.sum", "npm-shrinkwrap.json", "Package.resolved"}
	generatedSuffixes = []string{
		".lock", ".lockfile", "-lock.json", ".lock.json", "-lock.yaml", ".lock.hcl",
		".min.js", ".min.mjs", ".min.css", ".js.map", ".css.map",
	}
)

// FoldReason says why a reader is not shown the file's lines until they ask: "generated" or "large".
// It is empty for a file that is shown at once.
func (f File) FoldReason() string {
	name := path.Base(f.Path)
	hasSuffix := func(suffix string) bool { return strings.HasSuffix(name, suffix) }
	switch {
	case f.Lines == 0:
		return ""
	case f.Generated || slices.Contains(generatedNames, name) || slices.ContainsFunc(generatedSuffixes, hasSuffix):
		return "generated"
	case f.Lines > maxUnfoldedLines || f.Size > maxUnfoldedBytes:
		return "large"
	default:
		return ""
	}
}
