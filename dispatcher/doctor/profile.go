package doctor

import (
	"context"
	"os"
	"slices"
	"strings"

	"andon/dispatcher"
	"andon/dispatcher/keeper"
	"andon/dispatcher/sandbox"
	"andon/internal/health"
	"andon/internal/secret"
	"andon/internal/task"
	"andon/internal/text"
)

// profile is a profile that is being checked.
type profile struct {
	Doctor
	task.Profile
	name   string
	policy *task.Policy
	// env and secrets are those of its runs.
	env     []string
	secrets secret.Set
	// repository returns nil unless its cards have a worktree.
	repository func() *repository
}

func (d Doctor) newProfile(ctx context.Context, name string) *profile {
	policy := d.Config.Policy
	spec := dispatcher.NewRehearsal(d.Home, policy, name, task.Workspace{}).Spec
	p := &profile{
		Doctor: d, Profile: policy.Profiles[name], name: name, policy: policy, env: spec.Env, secrets: spec.Secrets,
	}
	p.repository = p.openRepositoryOnce(ctx)
	return p
}

func (d Doctor) checkProfile(ctx context.Context, name string) []health.Finding {
	p := d.newProfile(ctx, name)
	checks := slices.Concat(p.workerChecks(), p.workspaceChecks(), p.commandChecks())
	checks = append(checks, single("sandbox", p.checkSandbox), check{"cost", p.checkCost})
	if p.Land == task.LandPR {
		checks = append(checks, single("forge", p.checkForge))
	}
	if p.Reviewer != "" {
		checks = append(checks, check{"reviewer", p.checkReviewer})
	}
	return p.mask(d.runAll(ctx, checks))
}

// workerChecks returns the checks of the program that does a card's work.
func (p *profile) workerChecks() []check {
	if p.Agent != "" {
		return []check{{"program", p.checkAgent}}
	}
	return []check{single("program", func(ctx context.Context) health.Finding {
		return p.checkCommand(ctx, p.Command, asWorker)
	})}
}

func (p *profile) mask(findings []health.Finding) []health.Finding {
	token := secret.NewSet(strings.TrimSpace(os.Getenv(p.Forge.TokenEnv)))
	for i := range findings {
		for _, words := range []*string{&findings[i].Summary, &findings[i].Fix, &findings[i].Detail} {
			*words = token.Mask(p.secrets.Mask(*words))
		}
	}
	return findings
}

// rehearse starts a harmless command as a run of the profile would start its own.
func (p *profile) rehearse(
	ctx context.Context, workspace task.Workspace, asAgent bool, args ...string,
) keeper.Rehearsed {
	r := dispatcher.NewRehearsal(p.Home, p.policy, p.name, workspace)
	r.Args, r.AsAgent = args, asAgent
	r.Timeout = p.Timeout * 2 / 3 // That leaves time to say which program hangs.
	result, err := r.Run(ctx, p.Binary)
	if err != nil {
		return keeper.Rehearsed{Failure: err.Error(), NotTried: true}
	}
	return result
}

// existingFolder returns the profile's workspace if that is a folder which is there, and otherwise no workspace.
func (p *profile) existingFolder() task.Workspace {
	if p.Workspace.Kind != task.Dir || dispatcher.CheckFolder(p.Workspace.Path) != nil {
		return task.Workspace{}
	}
	return p.Workspace
}

func (p *profile) checkSandbox(ctx context.Context) health.Finding {
	triggers := p.policy.TriggersNeedingSandbox(p.name)
	if p.Sandbox.Mode == task.SandboxOff && len(triggers) == 0 {
		return ok("off, so a worker can do whatever the server's user can")
	}
	if p.policy.SandboxProblem != "" {
		return p.describeMissingSandbox(triggers)
	}
	if !p.policy.Confines(p.Profile) {
		if err := sandbox.Probe(sandbox.Find()); err != nil {
			return explained(err.Error())
		}
		return ok("off, and ready for the cards from " + text.JoinAnd(triggers))
	}
	result := p.rehearse(ctx, p.existingFolder(), false, "/bin/sh", "-c", ":")
	if result.Failure == "" {
		return ok("it starts with this profile's settings")
	}
	if err := sandbox.Probe(sandbox.Find()); err != nil {
		return explained(err.Error())
	}
	return problem(result.Failure, "correct the profile's workspace, or the paths that it makes writable or hides")
}

// describeMissingSandbox is for a configuration that was put in force on a machine that could not run the sandbox.
func (p *profile) describeMissingSandbox(triggers []string) health.Finding {
	found := problem("the sandbox did not work when config.yaml was applied, but works now", "run `andon reload`")
	if err := sandbox.Probe(sandbox.Find()); err != nil {
		found = explained(err.Error())
	}
	switch {
	case p.Sandbox.Mode == task.SandboxRequired:
		found.Summary += ", so the profile is halted"
	case len(triggers) > 0:
		found.Summary += ", so the cards from " + text.JoinAnd(triggers) + " would be blocked"
	default:
		found.Status = health.FoundWarning
		found.Summary += ", so a worker can read whatever the server can"
	}
	return found
}

func (p *profile) checkCost(context.Context) []health.Finding {
	if message := p.policy.CostProblem(p.name); message != "" {
		found := explained(message)
		if strings.Contains(found.Fix, "`prices`") {
			found.Fix += ", in dollars for a million tokens, " +
				"such as `prices: {input: 2, cached_input: 0.2, output: 10}`"
		}
		return []health.Finding{found}
	}
	if p.DailyBudget == 0 && p.MaxCost == 0 {
		return nil
	}
	return []health.Finding{ok("its limits can be enforced")}
}

// checkReviewer checks what the reviewer's profile needs for a review, which takes place in this profile's worktree.
func (p *profile) checkReviewer(ctx context.Context) []health.Finding {
	reviewer := p.newProfile(ctx, p.Reviewer)
	reviewer.Workspace, reviewer.Setup, reviewer.repository = p.Workspace, nil, p.repository
	checks := append(reviewer.workerChecks(),
		single("sandbox", reviewer.checkSandbox), check{"cost", reviewer.checkCost})
	findings := slices.DeleteFunc(reviewer.mask(p.runAll(ctx, checks)), func(f health.Finding) bool {
		return f.Status == health.FoundOK
	})
	for i := range findings {
		findings[i].Subject = "reviewer"
		findings[i].Summary = "in the profile " + p.Reviewer + ", " + findings[i].Summary
	}
	if len(findings) == 0 {
		return []health.Finding{ok("the profile " + p.Reviewer + " can start")}
	}
	return findings
}
