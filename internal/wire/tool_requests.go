package wire

import "encoding/json"

// WorkerHeartbeat is the body of a worker's heartbeat.
type WorkerHeartbeat struct {
	Note string `json:"note,omitempty" doc:"The progress so far."`
}

// WorkerComment is the body of a worker's comment.
type WorkerComment struct {
	Body string `json:"body" doc:"The note."`
}

// WorkerBlock is the body of a worker's block.
type WorkerBlock struct {
	Reason string `json:"reason" doc:"The question, or what is missing. It must make sense to someone who has not seen the work."`
	Kind   string `json:"kind,omitempty" doc:"needs_input for a question, capability for missing access or tools, transient for a problem that may go away by itself."`
}

// WorkerComplete is the body of a worker's completion.
type WorkerComplete struct {
	Summary   string          `json:"summary" doc:"What changed, how it was verified, and what risk is left."`
	Metadata  json.RawMessage `json:"metadata,omitempty" doc:"A JSON object, which the card's children get."`
	Artifacts []string        `json:"artifacts,omitempty" doc:"Paths of files inside the workspace to attach to the card, such as a report."`
}

// WorkerReview is the body of a worker's request for review.
type WorkerReview struct {
	Summary  string          `json:"summary" doc:"What changed, how it was verified, and what to look at."`
	Metadata json.RawMessage `json:"metadata,omitempty" doc:"A JSON object, which the card's children get."`
}

// WorkerPlan is the body of a worker's plan.
type WorkerPlan struct {
	Summary string `json:"summary" doc:"The approach, and why. Each step's worker reads it."`
	Steps   Steps  `json:"steps" doc:"The steps. Those that do not come after one another may run at the same time."`
}

// WorkerApprove is the body of a reviewer's approval.
type WorkerApprove struct {
	Summary string `json:"summary" doc:"What you checked, and any risk that is left."`
}

// WorkerRequestChanges is the body of a reviewer's request for changes.
type WorkerRequestChanges struct {
	Reason   string        `json:"reason,omitempty" doc:"What must change, and why. It is required if there are no comments."`
	Comments []LineComment `json:"comments,omitempty" doc:"Comments on single lines. The next worker gets each with its code."`
}

// WorkerCreate is the body of a worker's request to create a card.
type WorkerCreate struct {
	Title          string   `json:"title" doc:"One line."`
	Body           string   `json:"body,omitempty" doc:"Everything that its worker needs to know."`
	Assignee       string   `json:"assignee,omitempty" doc:"A profile; by default your own."`
	Parents        []string `json:"parents,omitempty" doc:"Ids of cards that must be done first: your own, or cards that you created."`
	Priority       int      `json:"priority,omitempty" doc:"Higher runs first."`
	IdempotencyKey string   `json:"idempotency_key,omitempty" doc:"If you have already created a card with this key, that card is returned."`
}

// WorkerEmit is an event that a worker appends.
type WorkerEmit struct {
	Stream  string          `json:"stream" doc:"The name of the stream, in the characters a-z 0-9 . _ -"`
	Kind    string          `json:"kind" doc:"The kind of the event, such as report/ready."`
	Payload json.RawMessage `json:"payload,omitempty" doc:"JSON for the subscribers."`
}
