package agent

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"andon/internal/task"
)

// ledger is what a run knows of its conversation. It is saved beside the store, out of the sandbox's reach,
// so that the run's usage and its files can be found even if the keeper is killed.
type ledger struct {
	// Run is the [Options.Folder] of the run that it is about.
	Run   string     `json:"run"`
	Agent task.Agent `json:"agent"`
	// LentTo is the agent's own store, if the conversation may be there.
	LentTo string `json:"lent_to"`
	// IDs has more than one id only if the profile's arguments make the agent fork its conversation.
	IDs      []string `json:"ids"`
	Resumed  bool     `json:"resumed"`
	Answered bool     `json:"answered"`
	// Ended is the usage of the agent's processes that have ended. It is nil until one has.
	Ended *total `json:"ended"`
	// Before is the tally at the start of the process that is running. It is nil while none is.
	Before *tally `json:"before"`
}

func ledgerFile(o Options) string {
	return filepath.Join(o.Conversations, "ledger.json")
}

func (c *Conversation) saveLedger() error {
	folder := c.options.Conversations
	return renameio.WriteFile(ledgerFile(c.options), []byte(toJSON(c.ledger)), 0o600, renameio.WithTempDir(folder))
}

// reopenConversation opens a conversation as its saved ledger describes it.
func reopenConversation(o Options) (*Conversation, error) {
	data, err := os.ReadFile(ledgerFile(o))
	if err != nil {
		return nil, err
	}
	var l ledger
	if err := json.Unmarshal(data, &l); err != nil {
		return nil, err
	}
	if _, known := adapters[l.Agent]; !known {
		return nil, fmt.Errorf("%s is damaged", ledgerFile(o))
	}
	return openConversation(o, l)
}

// Begin must be called just before the agent is started.
func (c *Conversation) Begin() error {
	c.counter.update(c.ID(), true)
	c.ledger.Before = new(c.counter.tally)
	return c.saveLedger()
}

// Usage returns the run's usage so far, given the report of the process that is running.
func (c *Conversation) Usage(report Report) task.Usage {
	return c.describe(c.measure(report, false))
}

// End must be called once the agent's process has ended, with its report. It returns the run's usage so far.
func (c *Conversation) End(report Report) task.Usage {
	c.ledger.Ended = c.measure(report, true)
	c.ledger.Before = nil
	_ = c.saveLedger() // The earlier ledger and the store lead to the same figures.
	return c.describe(c.ledger.Ended)
}

// measure adds the share of the running process to that of the earlier ones.
func (c *Conversation) measure(report Report, thorough bool) *total {
	if id := report.Conversation; id != c.ID() && id != "" {
		c.ledger.IDs = append(c.ledger.IDs, id)
		_ = c.saveLedger() // This matters only if the keeper is killed, and End tries again.
	}
	before := c.ledger.Before
	if before == nil {
		return c.ledger.Ended
	}
	c.counter.update(c.ID(), thorough)
	c.ledger.Answered = c.ledger.Answered || report.Answered || c.counter.Replies != before.Replies
	share := shareOf(c.options.AgentSettings, *before, c.counter.tally, report)
	if c.ledger.Ended != nil {
		share = share.plus(*c.ledger.Ended)
	}
	return &share
}

func (c *Conversation) describe(used *total) task.Usage {
	usage := task.Usage{Conversation: c.ID(), Resumed: c.ledger.Resumed, Answered: c.ledger.Answered}
	if used != nil {
		used.addTo(&usage)
	}
	return usage
}
