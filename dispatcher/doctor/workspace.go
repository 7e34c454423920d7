package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"andon/dispatcher"
	"andon/dispatcher/agent"
	"andon/dispatcher/forge"
	"andon/dispatcher/worktree"
	"andon/internal/health"
	"andon/internal/task"
)

// repository is the repository of a profile's worktrees, which several checks look at.
type repository struct {
	// Inspection is nil if err is set.
	*worktree.Inspection
	// err says why it cannot be used, and baseErr why a card has no base in it. An err is a baseErr too.
	err, baseErr error
}

// standIn is the id of the card that the checks imagine.
const standIn task.ID = "t_doctor"

func (p *profile) openRepositoryOnce(ctx context.Context) func() *repository {
	return sync.OnceValue(func() *repository {
		var card task.History
		card.ID, card.Stage, card.Assignee = standIn, task.StageWork, p.name
		gitJob, hasWorktree := p.policy.GitJobFor(card)
		if !hasWorktree {
			return nil
		}
		ctx, cancel := context.WithTimeout(ctx, p.Timeout)
		defer cancel()
		job := worktree.Job{GitJob: gitJob, Git: p.git(), ForgeToken: os.Getenv(p.Forge.TokenEnv)}
		job.Worktree = p.Home.Worktree(standIn, job.Source, job.Branch)
		var err error
		if job.Location, err = job.Locate(ctx, job.Source); err != nil {
			return &repository{err: err, baseErr: err}
		}
		inspection, err := job.Inspect(ctx)
		if err != nil {
			return &repository{err: err, baseErr: err}
		}
		return &repository{Inspection: inspection, baseErr: inspection.FindBase(ctx)}
	})
}

func (p *profile) git() worktree.Git {
	return worktree.Git{Env: p.env, Secrets: p.secrets}
}

func (p *profile) workspaceChecks() []check {
	switch p.Workspace.Kind {
	case task.Worktree:
		return []check{{"repository", p.checkRepository}}
	case task.Dir:
		return []check{single("workspace", p.checkFolder)}
	default:
		return []check{single("workspace", p.checkScratch)}
	}
}

func (p *profile) checkScratch(context.Context) health.Finding {
	if p.Land.Lands() || len(p.Setup) > 0 || p.Base != "" {
		return warning("it has no repository, so its base, setup and land apply only to a card that names one",
			"add workspace: worktree:PATH to the profile, or create each card with --workspace")
	}
	return ok("a new folder for each card")
}

func (p *profile) checkFolder(context.Context) health.Finding {
	if err := dispatcher.CheckFolder(p.Workspace.Path); err != nil {
		return problem(err.Error(), "create it, or correct the profile's workspace")
	}
	if _, err := agent.CheckWorkspace(p.AgentSettings, p.Workspace.Path); err != nil {
		return explained(err.Error())
	}
	return ok(p.Workspace.Path)
}

func (p *profile) checkRepository(ctx context.Context) []health.Finding {
	version, err := p.git().CheckVersion(ctx)
	if err != nil {
		return []health.Finding{gitProblem(err)}
	}
	r := p.repository()
	if r.err != nil {
		return []health.Finding{gitProblem(r.err)}
	}
	author, err := r.Author(ctx)
	if err != nil {
		return []health.Finding{gitProblem(err)}
	}
	base := ok("cards start from " + r.Base)
	switch {
	case r.baseErr != nil:
		base = gitProblem(r.baseErr)
	case p.Land == task.LandPR:
		base.Summary += " on " + p.Forge.Remote + ", and open pull requests for it"
	case p.Land == task.LandMerge:
		base.Summary += ", and land in it"
	}
	found := ok(fmt.Sprintf("%s, with git %s, committing as %s", p.Workspace.Path, version, author))
	return []health.Finding{found, about("base", base)}
}

func gitProblem(err error) health.Finding {
	const adviceOnOutage = "check the address and the server's network, or try again once the forge is up"
	_, isFromAPI := errors.AsType[*forge.Error](err)
	switch {
	case worktree.IsGitsOwn(err):
		return problem(err.Error(), "run git in the repository as the server's user, and fix what it reports")
	case worktree.IsOutage(err) && isFromAPI:
		return problem(err.Error(), adviceOnOutage)
	case worktree.IsOutage(err):
		return problem(explained(err.Error()).Summary, adviceOnOutage)
	default:
		return explained(err.Error())
	}
}

func (p *profile) checkForge(ctx context.Context) health.Finding {
	client, err := forge.New(p.Forge, os.Getenv(p.Forge.TokenEnv), p.env)
	if err != nil {
		return gitProblem(err)
	}
	defer client.Close()
	name, err := client.CheckAccess(ctx)
	if err != nil {
		return gitProblem(err)
	}
	r := p.repository()
	if r == nil || r.err != nil {
		return warning("the forge accepts the token, but a push cannot be tried without a repository",
			"give the profile a workspace that works, and check again")
	}
	// The API says what the token's user may do. Only git finds out what the token itself may.
	if err := r.CheckPush(ctx); err != nil {
		return gitProblem(err)
	}
	isSame, err := r.RemoteIsNamed(ctx, name)
	switch {
	case err != nil:
		return gitProblem(err)
	case !isSame && strings.Contains(name, "/"):
		return warning("the address of the remote "+p.Forge.Remote+" does not end with "+name,
			"make sure that the forge's url and its remote are the same repository")
	default:
		return ok("the token in " + p.Forge.TokenEnv + " may push to " + p.Forge.URL)
	}
}
