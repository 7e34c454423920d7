package task

import "andon/internal/text"

// PullRequest is a card's branch on a forge.
type PullRequest struct {
	// Pushed is the commit that was last pushed, which is the lease of the next push.
	Pushed string `json:"pushed,omitempty"`
	// Number is zero until a pull request has been opened.
	Number int `json:"number,omitempty"`
	// URL is the pull request's page.
	URL string `json:"url,omitempty"`
}

// waitsFor reports whether the card waits for this pull request. A forge's answer may be about an earlier one.
func (t Task) waitsFor(number int) bool {
	return t.Landing.Wait == WaitPullRequest && t.Landing.PullRequest.Number == number
}

// PullRequestMerged marks a card as done, if it waits for that pull request and that was merged into its base.
// The commit is empty if it is not known.
func PullRequestMerged(number int, base, commit string) Action {
	return func(c *Change) error {
		if !c.Task.waitsFor(number) {
			return nil
		}
		if work := c.Task.Changes; !work.isBasedOn(base) {
			c.blockOnPullRequest("was merged into " + text.Quote(base) + ", and not into " + work.BaseBranch)
			return nil
		}
		c.recordLanded(BaseID(c.Task.Queue), commit)
		c.BaseUpdate.Moved = true
		c.markDone(c.Task.Handoff)
		c.record(EventKind(Landed), Detail{Summary: c.Task.Landing.PullRequest.URL + " was merged", Commit: commit})
		return nil
	}
}

// PullRequestClosed blocks a card, if it waits for that pull request.
func PullRequestClosed(number int) Action {
	return func(c *Change) error {
		if c.Task.waitsFor(number) {
			c.blockOnPullRequest("was closed without being merged")
		}
		return nil
	}
}

func (c *Change) blockOnPullRequest(fate string) {
	reason := "its pull request " + fate + ": " + c.Task.Landing.PullRequest.URL
	block := BlockInfo{Reason: reason, Cause: privateCause(c.Task.ID, reason)}
	c.block(block, func() { c.record(EventBlocked, block.detail()) })
}
