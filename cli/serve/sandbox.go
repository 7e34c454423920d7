package serve

import (
	"context"
	"maps"
	"slices"

	"andon/dispatcher/sandbox"
	"andon/internal/access"
	"andon/internal/task"
)

// sandboxProblem says why this machine cannot run the sandbox. It does not find out unless a card may need it.
func sandboxProblem(policy *task.Policy) string {
	wantsSandbox := func(profile task.Profile) bool {
		// What an unconfined agent makes from a trigger's event is confined, even after the trigger has gone.
		return profile.Sandbox.Mode == task.SandboxAuto || profile.Sandbox.Mode == task.SandboxRequired ||
			profile.Agent != ""
	}
	if len(policy.Triggers) == 0 && !slices.ContainsFunc(slices.Collect(maps.Values(policy.Profiles)), wantsSandbox) {
		return ""
	}
	if err := sandbox.Probe(sandbox.Find()); err != nil {
		return err.Error()
	}
	return ""
}

// RecheckSandbox lets a person who has installed bubblewrap resume a halted profile without a reload.
func (h *host) RecheckSandbox(ctx context.Context, profile string) error {
	profiles, err := h.store.Profiles.List(ctx)
	isHalted := func(p task.ProfileStatus) bool { return p.Profile == profile && p.Halt == task.HaltSandbox }
	if err != nil || !slices.ContainsFunc(profiles, isHalted) {
		return err
	}
	h.reloadMu.Lock()
	defer h.reloadMu.Unlock()
	policy := *h.store.Policy()
	policy.SandboxProblem = sandboxProblem(&policy)
	policy.ChangedBy = access.CallerOf(ctx).Name
	h.store.SetPolicy(&policy)
	return nil
}
