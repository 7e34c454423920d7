package dispatcher

import (
	"andon/internal/prompt"
	"andon/internal/remove"
	"andon/internal/task"
)

// briefing is what a coding agent's run needs besides its context.
type briefing struct {
	told task.Told
	// conversation is the id of the conversation to continue with resumePrompt. Both are empty for a new one.
	conversation, resumePrompt string
}

// brief decides whether the agent of a card's open run continues a conversation. The keeper may still find it gone.
func (d *Dispatcher) brief(history task.History, policy *task.Policy) briefing {
	run := *history.Run
	all := prompt.NewBriefing(history, policy, d.home.WorkOf(history))
	b := briefing{told: all.Told()}
	earlier, found := history.RunToResume(run, policy.Profiles[run.Profile])
	if !found {
		return b
	}
	// Without the record of what the conversation has been told, only the whole context is sure to be enough.
	if told, err := d.home.RunDir(earlier).Told(); err == nil {
		b.conversation, b.resumePrompt = earlier.Conversation, all.Since(earlier, told)
	}
	return b
}

// discardConversation removes the conversation of a run that has ended, if its profile never continues one.
func (d *Dispatcher) discardConversation(run task.Run) error {
	if profile := d.store.Policy().Profiles[run.Profile]; profile.Agent == "" || profile.Resume || run.Agent == "" {
		return nil
	}
	return remove.All(d.home.Conversations(run))
}
