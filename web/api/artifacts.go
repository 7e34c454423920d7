package api

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

// openArtifact opens a file that the worker wants to attach to its card. A file that holds a secret is refused,
// because masking would corrupt it. It is read to its end first, so that no part of it reaches the database.
func (w worker) openArtifact(path string) (*os.File, error) {
	file, err := openInWorkspace(w.spec.Workspace, path)
	if err != nil {
		return nil, err
	}
	if w.spec.Hides(file) {
		file.Close()
		return nil, artifactError(path, "is hidden by the sandbox")
	}
	content := io.NewSectionReader(file, 0, int64(limit.Attachment))
	found, err := w.secrets.FindIn(io.MultiReader(strings.NewReader(filepath.Base(path)+"\n"), content))
	if err != nil {
		file.Close()
		return nil, artifactError(path, "cannot be read")
	}
	if found != "" {
		file.Close()
		variable := cmp.Or(w.spec.SecretRules.VariableOf(w.spec.Env, found), "a variable")
		return nil, fault.Field("artifacts",
			"the artifact %s holds the secret in %s, so nothing was recorded: take it out and complete again, "+
				"or list the variable in the profile's not_secrets if it is no secret",
			text.Quote(w.secrets.Mask(path)), variable)
	}
	return file, nil
}

// openInWorkspace opens a regular file that is inside the workspace once every symbolic link has been followed.
func openInWorkspace(workspace, path string) (*os.File, error) {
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
