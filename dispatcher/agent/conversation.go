package agent

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"andon/internal/secret"
	"andon/internal/task"
)

// Conversation looks after the stored conversation of a card's stage during one run, and works out the run's usage.
// A run may start its agent several times. For each, call Begin, then Usage as often as needed, and then End.
// Only one goroutine may use it at a time.
//
// Between runs the conversation is in [Options.Store]. An agent that is not in the sandbox may insist on its own store
// in the user's home, so the conversation is moved there for as long as the run lasts.
type Conversation struct {
	options Options
	format  storeFormat
	// private is [Options.Store], and live is where the agent writes. They are the same unless ledger.LentTo is set.
	private, live *os.Root
	counter       *counter
	ledger        ledger
}

// OpenConversation creates the folder for a run's conversation, if it is missing.
func OpenConversation(o Options) (*Conversation, error) {
	// An earlier run's files are still in the user's home if both its keeper and the server were stopped short.
	if earlier, err := reopenConversation(o); err == nil {
		_ = earlier.takeBack() // What cannot be moved back counts as a lost conversation.
		earlier.closeFolders()
	}
	l := ledger{Run: o.Folder, Agent: o.Agent}
	if own := adapters[o.Agent].store.own; own != nil && !o.Sandboxed {
		// An agent that has no home to write to can still work, although it cannot resume.
		if folder := own(o); filepath.IsAbs(folder) && os.MkdirAll(folder, 0o700) == nil {
			l.LentTo = folder
		}
	}
	return openConversation(o, l)
}

func openConversation(o Options, l ledger) (*Conversation, error) {
	private, err := createRoot(o.Store())
	if err != nil {
		return nil, err
	}
	c := &Conversation{options: o, format: adapters[l.Agent].store, private: private, live: private, ledger: l}
	if l.LentTo != "" {
		if c.live, err = createRoot(l.LentTo); err != nil {
			return nil, errors.Join(err, private.Close())
		}
	}
	c.counter = newCounter(c.format, c.live)
	return c, nil
}

// Resume makes an earlier run's conversation ready to continue, or says why it cannot be continued.
func (c *Conversation) Resume(id string) error {
	files := c.format.filesOf(c.private, id)
	if len(files) == 0 {
		return errors.New("it is no longer stored")
	}
	if c.format.repair != nil {
		if err := c.format.repair(c.private, files[0]); err != nil {
			return err
		}
	}
	c.ledger.IDs, c.ledger.Resumed = []string{id}, true
	if c.live != c.private {
		if err := c.saveLedger(); err != nil {
			return err
		}
		if err := moveFiles(c.private, c.live, files); err != nil {
			return err
		}
	}
	if !c.CanContinue() {
		return errors.New("its stored copy is damaged")
	}
	return nil
}

// CanContinue reports whether the run's conversation is stored, with at least one reply of the model.
func (c *Conversation) CanContinue() bool {
	c.counter.update(c.ID(), true)
	return c.counter.hasReply && len(c.counter.files) > 0
}

// ID returns the id of the run's conversation, or "" if it has none yet.
func (c *Conversation) ID() string {
	if len(c.ledger.IDs) == 0 {
		return ""
	}
	return c.ledger.IDs[len(c.ledger.IDs)-1]
}

// SetAside makes way for a new conversation, after Resume. What the run has used so far still counts.
// The earlier one stays stored: if the new one gets no answer either, the cause lay elsewhere, and a later run resumes.
func (c *Conversation) SetAside() error {
	if err := c.moveLentFiles(); err != nil {
		return err
	}
	c.ledger.IDs, c.ledger.Resumed = nil, false
	c.counter = newCounter(c.format, c.live)
	return nil
}

// Clear removes all that is in the private folder.
func (c *Conversation) Clear() error {
	for _, name := range glob(c.private, "*") {
		if err := c.private.RemoveAll(name); err != nil {
			return err
		}
	}
	return nil
}

// lentFiles lists the conversation's files that are in the user's home.
func (c *Conversation) lentFiles() []string {
	var names []string
	if c.live != c.private {
		for _, id := range c.ledger.IDs {
			names = append(names, c.format.filesOf(c.live, id)...)
		}
	}
	return names
}

// Close leaves the conversation in its private folder, with the run's secrets masked.
// If they cannot be masked, it removes the conversation, and the next run starts a new one.
func (c *Conversation) Close(secrets secret.Set) error {
	defer c.closeFolders()
	moveErr := c.takeBack()
	if err := maskFiles(c.private, secrets); err != nil {
		return errors.Join(fmt.Errorf("its secrets could not be masked: %w", err), c.Clear(), moveErr)
	}
	return moveErr
}

// takeBack moves the conversation out of the user's home.
func (c *Conversation) takeBack() error {
	if c.ledger.LentTo == "" {
		return nil
	}
	if err := c.moveLentFiles(); err != nil {
		return err
	}
	c.ledger.LentTo = ""
	return c.saveLedger()
}

func (c *Conversation) moveLentFiles() error {
	names := c.lentFiles()
	if err := moveFiles(c.live, c.private, names); err != nil {
		return err
	}
	if c.format.hasFolderPerWorkspace {
		for _, name := range names {
			removeEmptyFolders(c.live, path.Dir(name))
		}
	}
	return nil
}

func (c *Conversation) closeFolders() {
	c.private.Close()
	c.live.Close()
}

// RecoverConversation does what is left to do for a run whose keeper was killed, once its processes have ended.
// It closes the conversation, and returns the run's usage. That is empty if the agent was never started.
// It gives the same result if it is repeated.
func RecoverConversation(o Options, secrets secret.Set) (task.Usage, error) {
	c, err := reopenConversation(o)
	if errors.Is(err, os.ErrNotExist) {
		return task.Usage{}, nil
	}
	if err != nil {
		return task.Usage{}, err
	}
	var usage task.Usage
	if c.ledger.Run == o.Folder {
		usage = c.End(Report{})
	}
	return usage, c.Close(secrets)
}
