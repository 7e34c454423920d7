package web

import (
	"cmp"
	"net/http"
	"slices"

	"andon/internal/task"
	"andon/templates"
	"andon/web/api"
)

func (s *server) profilesPage(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	profiles, err := s.store.Profiles.List(ctx)
	if err != nil {
		return err
	}
	slices.SortStableFunc(profiles, func(a, b task.ProfileStatus) int {
		return cmp.Compare(displayOrder(a), displayOrder(b))
	})
	report, err := api.Diagnose(ctx, s.store, s.host)
	if err != nil {
		return err
	}
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.Profiles(frame, profiles, report))
}

// displayOrder puts halted profiles first, then held ones, and then the rest.
func displayOrder(p task.ProfileStatus) int {
	switch {
	case p.Halt != "":
		return 0
	case p.IsHeld():
		return 1
	default:
		return 2
	}
}
