package api

import (
	"os"
	"path/filepath"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

// openArtifact opens a file that a worker wants to attach to its card.
// It must be a regular file, and inside the workspace once every symbolic link has been followed.
func openArtifact(workspace, path string) (*os.File, error) {
	root, err := filepath.EvalSymlinks(workspace)
	if err != nil {
		return nil, artifactError(path, "does not exist in the workspace")
	}
	absolute := path
	if !filepath.IsAbs(path) {
		absolute = filepath.Join(workspace, path)
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return nil, artifactError(path, "does not exist in the workspace")
	}
	relative, err := filepath.Rel(root, resolved)
	if err != nil || !filepath.IsLocal(relative) {
		return nil, artifactError(path, "is outside the workspace: copy it in first")
	}
	info, err := os.Stat(resolved)
	if err != nil || !info.Mode().IsRegular() {
		return nil, artifactError(path, "is not a regular file: name each file, or an archive")
	}
	if info.Size() > int64(limit.Attachment) {
		return nil, limit.Attachment.ExceededError("the artifact " + text.Quote(path))
	}
	// OpenInRoot stays inside the workspace even if a link has changed since the checks above.
	file, err := os.OpenInRoot(root, relative)
	if err != nil {
		return nil, artifactError(path, "cannot be read")
	}
	return file, nil
}

func artifactError(path, problem string) error {
	return fault.Field("artifacts",
		"the artifact %s %s; nothing was recorded, so fix that and complete again", text.Quote(path), problem)
}
