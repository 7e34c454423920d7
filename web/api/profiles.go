package api

import (
	"context"
	"strings"

	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/web/redact"
)

// doctorHost is the part of [Host] that checks what a card will need.
type doctorHost interface {
	// Checkup checks one profile, or every profile if the name is empty.
	Checkup(ctx context.Context, profile string) (health.Checkup, error)
}

func (s *server) profileRoutes() {
	route(s, "list-profiles", "GET /profiles", "List profiles, with the state of each", s.listProfiles)
	route(s, "pause-profile", "POST /profiles/{name}/pause",
		"Stop starting a profile's cards", s.profileAction(task.Pause))
	route(s, "resume-profile", "POST /profiles/{name}/resume",
		"End a profile's pause, halt or hold", s.resumeProfile)
	route(s, "doctor", "POST /doctor", "Check what a card will need, without spending anything", s.checkup)
}

func (s *server) checkup(ctx context.Context, in *withBody[*wire.CheckupRequest]) (wire.Checkup, error) {
	checkup, err := s.host.Checkup(ctx, strings.ToLower(wire.OrZero(in.Body).Profile))
	if err != nil {
		return wire.Checkup{}, err
	}
	return wire.FromCheckup(redact.Checkup(ctx, checkup), true), nil
}

func (s *server) listProfiles(ctx context.Context, in *Paging) (wire.Page[wire.Profile], error) {
	profiles, err := s.store.Profiles.List(ctx)
	if err != nil {
		return wire.Page[wire.Profile]{}, err
	}
	return pageByOffset(*in, profiles, wire.FromProfile), nil
}

func (s *server) resumeProfile(ctx context.Context, in *NameParam) (wire.Profile, error) {
	if err := s.host.RecheckSandbox(ctx, in.Name); err != nil {
		return wire.Profile{}, err
	}
	return s.profileAction(task.Resume)(ctx, in)
}

// profileAction returns a handler that pauses or resumes a profile.
func (s *server) profileAction(action task.GuardAction) handler[NameParam, wire.Profile] {
	return func(ctx context.Context, in *NameParam) (wire.Profile, error) {
		result, err := s.store.Profiles.Apply(ctx, in.Name, actorOf(ctx), action)
		if err != nil {
			return wire.Profile{}, err
		}
		return wire.FromProfile(result.ProfileStatus), nil
	}
}
