package worktree

import (
	"context"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
)

// MergePreview returns the files in which a card's work conflicts with its base as that is now. It does not fetch,
// and changes no file or ref.
func (g Git) MergePreview(
	ctx context.Context, changes task.WorktreeChanges, land task.LandMode, forge task.Forge,
) (conflicts []string, err error) {
	job := task.GitJob{
		Location: changes.Location, Worktree: changes.Worktree, Previous: &changes, LandMode: land, Forge: forge,
	}
	c, err := Job{GitJob: job, Git: g}.load(ctx)
	if err != nil {
		return nil, err
	}
	c.record.BaseBranch = changes.BaseBranch
	base, err := c.knownBaseTip(ctx)
	if err != nil {
		return nil, err
	}
	if base == "" {
		return nil, fault.New(fault.Invalid, "the repository has no branch %s", text.Quote(changes.BaseBranch))
	}
	_, clashes, err := c.merger(c.Repository, c.Worktree).mergeTrees(ctx, changes.Commit, base)
	for _, clash := range clashes {
		conflicts = append(conflicts, c.showPath(clash.path))
	}
	return conflicts, err
}
