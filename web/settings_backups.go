package web

import (
	"context"
	"mime"
	"net/http"
	"os"
	"time"

	"github.com/go-chi/chi/v5"

	"andon/internal/stream"
	"andon/internal/wire"
	"andon/templates"
)

// backupHost is the part of [Host] that manages the backups folder.
type backupHost interface {
	// Backups lists the backups, newest first.
	Backups(ctx context.Context) []wire.BackupFile
	// LatestManualBackup returns the name of the newest backup that BackUpNow wrote, or "" if there is none.
	LatestManualBackup() string
	// BackUpNow writes a backup and returns its name, unless seen is no longer the LatestManualBackup.
	BackUpNow(ctx context.Context, seen string) (string, error)
	OpenBackup(name string) (*os.File, error)
	DeleteBackup(name string) error
}

func (s *server) backupRoutes(r chi.Router) {
	r.Post("/settings/backups", s.handle(s.backUpNow))
	r.Get("/settings/backups/download", s.handle(s.downloadBackup))
	r.Post("/settings/backups/delete", s.handle(s.deleteBackup))
}

func (s *server) backupSettings(r *http.Request) ([]templates.SettingsSection, error) {
	return []templates.SettingsSection{templates.BackupSettings(templates.BackupsView{
		Files:        s.host.Backups(r.Context()),
		LatestManual: s.host.LatestManualBackup(),
		Folder:       s.home.Backups(),
	})}, nil
}

func (s *server) backUpNow(w http.ResponseWriter, r *http.Request) error {
	name, err := s.host.BackUpNow(r.Context(), r.PostForm.Get(stream.SeenField))
	if err != nil {
		return err
	}
	return s.confirm(w, r, "Wrote "+name+".")
}

func (s *server) downloadBackup(w http.ResponseWriter, r *http.Request) error {
	name := r.Form.Get(templates.BackupField)
	file, err := s.host.OpenBackup(name)
	if err != nil {
		return err
	}
	defer file.Close()
	w.Header().Set("Content-Type", "application/vnd.sqlite3")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	http.ServeContent(w, r, "", time.Time{}, file)
	return nil
}

func (s *server) deleteBackup(w http.ResponseWriter, r *http.Request) error {
	name := r.PostForm.Get(templates.BackupField)
	if err := s.host.DeleteBackup(name); err != nil {
		return err
	}
	return s.confirm(w, r, "Deleted "+name+".")
}
