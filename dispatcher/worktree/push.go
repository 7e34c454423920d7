package worktree

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"andon/dispatcher/forge"
	"andon/internal/task"
	"andon/internal/text"
)

// remoteBranch returns the name under which the card is pushed. A card that has given up its branch has also given
// up the remote's.
func (l *landing) remoteBranch() string {
	if l.detached() {
		return task.BranchOf(l.Card, "", task.Workspace{Kind: task.Worktree})
	}
	return l.Branch
}

// findPullRequest looks for the card's pull request, and ends the landing if that was merged with the approved work.
// It comes before the check, so that a wrong token or address wastes none.
func (l *landing) findPullRequest(ctx context.Context, _ string) (task.GitResult, error) {
	if !l.byPullRequest() {
		return task.GitResult{}, nil
	}
	var err error
	if stored := l.PullRequest; stored.Number != 0 {
		known := forge.PullRequest{Number: stored.Number, URL: stored.URL, Branch: l.remoteBranch()}
		if l.existing, err = l.client.Refresh(ctx, known); err != nil {
			return task.GitResult{}, err
		}
	}
	if l.existing.State != forge.Open {
		if landed, err := l.landedBy(ctx, l.existing); landed.Outcome != "" || err != nil {
			return landed, err
		}
		// A keeper may have been killed after it had opened one.
		if l.existing, err = l.client.Find(ctx, l.remoteBranch(), l.base); err != nil {
			return task.GitResult{}, err
		}
	}
	return l.landedBy(ctx, l.existing)
}

// landedBy returns the outcome Landed if a pull request was merged into the base with the approved work in it.
func (l *landing) landedBy(ctx context.Context, pull forge.PullRequest) (task.GitResult, error) {
	if pull.State != forge.Merged || pull.Base != l.base {
		return task.GitResult{}, nil
	}
	// Only this ref shows what was merged. Gitea's API gives the branch's latest commit, even if that came afterwards.
	ref := fmt.Sprintf("refs/pull/%d/head", pull.Number)
	head, err := l.remoteTip(ctx, ref)
	if head == "" || err != nil {
		return task.GitResult{}, err
	}
	if err := l.fetch(ctx, ref); err != nil {
		return task.GitResult{}, err
	}
	if hasWork, err := l.hasCommit(ctx, head, l.work); !hasWork || err != nil {
		return task.GitResult{}, err
	}
	l.say("%s has been merged with the card's work", pull.URL)
	l.pushed = task.PullRequest{Pushed: head, Number: pull.Number, URL: pull.URL}
	return task.GitResult{Outcome: task.Landed, Commit: pull.MergeCommit}, nil
}

// propose pushes the card's branch, and makes sure that it has an open pull request.
func (l *landing) propose(ctx context.Context) (task.GitResult, error) {
	refusal, err := l.push(ctx)
	if refusal != "" || err != nil {
		return task.GitResult{Outcome: task.RunBlocked, Reason: refusal}, err
	}
	l.pushed = task.PullRequest{Pushed: l.tip}

	// The check may have taken long. Had a pull request been merged meanwhile, it would lack what was just pushed.
	pull := l.existing
	if pull.State == forge.Open {
		if pull, err = l.client.Refresh(ctx, pull); err != nil {
			return task.GitResult{}, err
		}
	}
	if landed, err := l.landedBy(ctx, pull); landed.Outcome != "" || err != nil {
		return landed, err
	}
	if pull.State != forge.Open {
		pull, err = l.client.Create(ctx, forge.Proposal{
			Card:    l.Card,
			Branch:  l.remoteBranch(),
			Base:    l.base,
			Title:   l.Secrets.Mask(text.Plain(l.Title)),
			Summary: l.Secrets.Mask(text.Plain(l.Summary)),
		})
		if err != nil {
			return task.GitResult{}, err
		}
	}
	l.pushed.Number = pull.Number
	l.pushed.URL = pull.URL
	l.say("the card waits for %s", pull.URL)
	return task.GitResult{Outcome: task.Pushed}, nil
}

// push sends the card's tip to the remote. A refusal says why only a person can get it there.
func (l *landing) push(ctx context.Context) (refusal string, err error) {
	ref := branchRef(l.remoteBranch())
	lease, err := l.remoteTip(ctx, ref)
	if lease == l.tip || err != nil {
		return "", err
	}
	if mayReplace, err := l.mayReplace(ctx, lease); !mayReplace || err != nil {
		return fmt.Sprintf("the branch %s on %s has commits that this card did not push, up to %s: "+
			"merge them into the card's branch, or delete that branch, and then unblock the card",
			l.remoteBranch(), l.Forge.Remote, task.ShortCommit(lease)), err
	}

	l.say("pushing %s to %s", l.remoteBranch(), l.Forge.Remote)
	// No hook runs, so the LFS objects need a push of their own. It comes first, so that no commit lacks its files.
	const objectsPerCommand = 500
	for ids := range slices.Chunk(l.largeFiles, objectsPerCommand) {
		args := append([]string{"lfs", "push", "--object-id", l.Forge.Remote}, ids...)
		if err := l.remote().run(ctx, args...); err != nil {
			return "", l.explainRemote(err)
		}
	}
	report, err := l.remote().set("remote."+l.Forge.Remote+".mirror", "false").logged().output(ctx, "push",
		"--porcelain", "--no-follow-tags", "--no-signed", "--recurse-submodules=no", receivePack,
		"--force-with-lease="+ref+":"+lease, "--", l.Forge.Remote, l.tip+":"+ref)
	switch _, reason, rejected := strings.Cut(report, "\t[remote rejected] "); {
	case err == nil:
		return "", nil
	case strings.Contains(report, "(stale info)"):
		return "", errBaseMoved // Someone has pushed in this instant, and the next round sees what.
	case rejected:
		reason, _, _ = strings.Cut(reason, "\n")
		return fmt.Sprintf("%s has rejected the branch %s %s: %s", l.Forge.Remote, l.remoteBranch(),
			text.SingleLine(reason), firstComplaint(stderrOf(err))), nil
	default:
		return "", l.explainRemote(err)
	}
}

// mayReplace reports whether the remote's branch can be overwritten without losing anyone's work. It may have a commit
// that the card does not know it pushed, because a keeper can be killed before it reports that.
func (l *landing) mayReplace(ctx context.Context, commit string) (bool, error) {
	if commit == "" || commit == l.PullRequest.Pushed {
		return true, nil
	}
	return l.hasCommit(ctx, l.tip, commit)
}
