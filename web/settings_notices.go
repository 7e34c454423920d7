package web

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"andon/internal/stream"
	"andon/templates"
)

// noticeRoutes registers the actions that change where notices go.
func (s *server) noticeRoutes(r chi.Router) {
	r.Post("/settings/notices", s.handle(s.addNoticeAddress))
	r.Post("/settings/notices/{name}/remove", s.handle(s.removeNoticeAddress))
}

// noticeSettings returns the sections of the settings page that say where notices go.
func (s *server) noticeSettings(r *http.Request) ([]templates.SettingsSection, error) {
	subs, err := s.store.Subscriptions.ListNotices(r.Context())
	if err != nil {
		return nil, err
	}
	policy := s.store.Policy()
	return []templates.SettingsSection{{
		ID:      "notify", // The id "notices" belongs to the area of every page in which confirmations appear.
		Title:   "Notices",
		Summary: "Andon sends a message when something needs a person, and another when it is over.",
		Content: templates.NoticeSettings(templates.NoticesView{
			Subscriptions: subs,
			HasMailServer: policy.SMTP.Host != "",
			ServerURL:     policy.ServerURL,
		}),
	}}, nil
}

func (s *server) addNoticeAddress(w http.ResponseWriter, r *http.Request) error {
	request := stream.NoticeRequest{URL: r.PostForm.Get("url"), Format: stream.Format(r.PostForm.Get("format"))}
	sub, created, err := s.store.Subscriptions.Notify(r.Context(), actorOf(r), request)
	switch {
	case err != nil:
		return err
	case !created:
		return s.confirm(w, r, sub.Name+" already sends notices to that address. Its format is now "+sub.Medium()+".")
	case sub.Format == stream.FormatJSON:
		return renderResult(w, r, actionResult{
			title:   "Added " + sub.Name,
			content: templates.Secret(sub.Secret),
			keepAs:  templates.SecretName(sub.Name),
		})
	default:
		return s.confirm(w, r, "Added "+sub.Name+", as "+sub.Medium()+". Press Test to see a message arrive.")
	}
}

func (s *server) removeNoticeAddress(w http.ResponseWriter, r *http.Request) error {
	if err := s.removeSeenSubscription(r); err != nil {
		return err
	}
	return s.confirm(w, r, "Removed "+nameParam(r)+".")
}
