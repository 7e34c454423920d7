package web

import (
	"net/http"
	"os"
	"slices"
	"time"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/internal/proc"
	"andon/internal/task"
	"andon/internal/text"
	"andon/templates"
	"andon/web/redact"
)

// profilePage shows the latest checkup. Opening the page starts one if there is none for the settings in force.
// A refresh never does, and nor does a viewer, because a checkup starts programs.
func (s *server) profilePage(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	name := nameParam(r)
	profile, isConfigured := s.store.Policy().Profiles[name]
	if isConfigured && !isHTMX(r) && access.May(ctx, access.Respond) && !s.host.LatestCheckup(name).IsCurrent() {
		s.checkBriefly(r, name)
	}
	statuses, err := s.store.Profiles.List(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(statuses, func(p task.ProfileStatus) bool { return p.Profile == name })
	if i < 0 {
		return errNoProfile(name)
	}
	view := templates.ProfileView{
		ProfileStatus: statuses[i],
		Checks:        s.host.LatestCheckup(name),
		Secrets:       profile.Secrets.FromEnv(proc.Environ(profile.Environment(os.Environ()))),
	}
	view.Checks.Checkup = redact.Checkup(ctx, view.Checks.Checkup)
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.Profile(frame, view))
}

func (s *server) checkProfile(w http.ResponseWriter, r *http.Request) error {
	name := nameParam(r)
	if _, isConfigured := s.store.Policy().Profiles[name]; !isConfigured {
		return errNoProfile(name)
	}
	if !s.checkBriefly(r, name) {
		return s.confirmQuietly(w, r, "The profile "+name+" is being checked.")
	}
	return s.confirm(w, r, "Checked "+name+". "+s.host.LatestCheckup(name).Describe()+".")
}

// checkBriefly starts a checkup, and reports whether that has ended in the time that a page may take to load.
// If it takes longer, the page says so, and shows the result when that comes.
func (s *server) checkBriefly(r *http.Request, profile string) bool {
	const patience = time.Second
	select {
	case <-s.host.StartCheckup(profile):
		return true
	case <-time.After(patience):
	case <-r.Context().Done():
	}
	return false
}

func errNoProfile(name string) error {
	return fault.New(fault.NotFound, "there is no profile %s in config.yaml", text.Quote(name))
}
