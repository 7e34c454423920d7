package web

import (
	"net/http"

	"andon/templates"
)

func (s *server) settingsPage(w http.ResponseWriter, r *http.Request) error {
	var sections []templates.SettingsSection
	for _, load := range []func(*http.Request) ([]templates.SettingsSection, error){
		s.noticeSettings, s.accessSettings, s.backupSettings,
	} {
		loaded, err := load(r)
		if err != nil {
			return err
		}
		sections = append(sections, loaded...)
	}
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.Settings(frame, sections))
}
