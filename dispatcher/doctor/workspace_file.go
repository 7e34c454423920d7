package doctor

import (
	"context"

	"andon/dispatcher/worktree"
	"andon/internal/health"
	"andon/internal/task"
)

// startedBy says what starts a file, which decides what the file needs.
type startedBy int

const (
	byKernel      startedBy = iota // It must be executable, and a script needs a #! line.
	byShell                        // It must be executable. The shell itself runs a script that has no #! line.
	byInterpreter                  // It only has to be there.
)

// findInWorkspace checks a file in a workspace that does not exist until a card runs.
func (p *profile) findInWorkspace(ctx context.Context, name string, by startedBy, as role) health.Finding {
	unknown := warning("only a run can tell whether the workspace has "+name, "run a card to try it")
	repository := p.repository()
	switch {
	case p.Workspace.Kind == task.Scratch && as == asWorker:
		return problem("a new scratch folder has no "+name, "give its whole path")
	case repository == nil || repository.baseErr != nil:
		return unknown
	}
	file, err := repository.FindFile(ctx, name)
	switch {
	case err != nil:
		return gitProblem(err)
	case file == worktree.FileUnknown || (file == worktree.FileMissing && len(p.Setup) > 0 && as != asSetup):
		return unknown
	case file == worktree.FileMissing:
		return problem("the branch "+repository.Base+" has no "+name, "commit it, or correct its path")
	case by == byInterpreter:
		return ok(name + " in the branch " + repository.Base)
	case file == worktree.FilePlain:
		return problem(name+" is not executable in the branch "+repository.Base,
			"run `chmod +x` on it, and commit that")
	}
	start, err := repository.ReadStart(ctx, name, startSize)
	if err != nil {
		return gitProblem(err)
	}
	return p.checkStart(name+" in the branch "+repository.Base, start, by)
}

// checkStart checks the first line of an executable file.
func (p *profile) checkStart(name string, start []byte, by startedBy) health.Finding {
	if by == byShell && !namesInterpreter(start) {
		return ok(name)
	}
	found, _ := checkFirstLine(name, start, p.env)
	return found
}
