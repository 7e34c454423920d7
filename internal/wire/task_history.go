package wire

import (
	"encoding/json"

	"andon/internal/stream"
	"andon/internal/task"
)

// Show is a card with its history.
type Show struct {
	Task          Task         `json:"task"`
	LatestSummary *string      `json:"latest_summary"`
	Parents       []task.ID    `json:"parents"`
	Children      []task.ID    `json:"children"`
	Steps         []Step       `json:"steps" doc:"Each follows the steps that it waits for."`
	Comments      []Comment    `json:"comments" doc:"The latest 500, oldest first."`
	Events        []Event      `json:"events" doc:"The latest 500, oldest first."`
	Runs          []Run        `json:"runs" doc:"The latest 500, oldest first."`
	Attachments   []Attachment `json:"attachments" doc:"The latest 500, oldest first."`
	Omitted       task.Omitted `json:"omitted" doc:"How many older entries each list leaves out. Its own endpoint has them all."`
}

// Comment is a note on a card.
type Comment struct {
	ID         int64   `json:"id"`
	Author     string  `json:"author"`
	Body       string  `json:"body"`
	CreatedAt  Unix    `json:"created_at"`
	Path       *string `json:"path" doc:"The file, if the comment is on a line."`
	Line       *int    `json:"line"`
	Side       *string `json:"side" doc:"old if the line is one of the file as it was before the card changed it, and otherwise new."`
	Quote      *string `json:"quote" doc:"The code on that line."`
	WrittenBy  *int    `json:"written_by_attempt" doc:"The attempt whose worker wrote it. It is null if a person did."`
	ReceivedBy *int    `json:"received_by_attempt" doc:"The first attempt that it has reached. It is null if none has."`
}

// FromComment converts a comment.
func FromComment(c task.Comment) Comment {
	comment := Comment{
		ID:         c.ID,
		Author:     c.Author,
		Body:       c.Body,
		CreatedAt:  unix(c.CreatedAt),
		WrittenBy:  OrNull(c.WrittenBy),
		ReceivedBy: OrNull(c.ReceivedBy),
	}
	if line := c.Line; line.Path != "" {
		comment.Path = &line.Path
		comment.Line = &line.Number
		comment.Quote = &line.Quote
		comment.Side = new(NewSide)
		if line.Old {
			comment.Side = new(OldSide)
		}
	}
	return comment
}

// FromHistory converts a card's history and its events.
func FromHistory(h task.History, events []stream.Event) Show {
	return Show{
		Task:          FromCard(h.Card),
		LatestSummary: OrNull(h.LatestSummary()),
		Parents:       ConvertAll(h.Parents, func(p task.Parent) task.ID { return p.ID }),
		Children:      ConvertAll(h.Children, func(r task.Ref) task.ID { return r.ID }),
		Steps:         fromSteps(h.StepList),
		Comments:      ConvertAll(h.Comments, FromComment),
		Events:        ConvertAll(events, FromEvent),
		Runs:          ConvertAll(h.Runs, FromRun),
		Attachments:   ConvertAll(h.Attachments, FromAttachment),
		Omitted:       h.Omitted,
	}
}

// WorkerShow is what a worker sees of its card.
type WorkerShow struct {
	Show
	NewComments   []Comment      `json:"new_comments" doc:"Those of the comments that have come since its context or last call."`
	ParentResults []ParentResult `json:"parent_results"`
	WorkerContext string         `json:"worker_context"`
	CutEntries    string         `json:"cut_entries" doc:"In full, each attempt, comment and parent that the context has shortened or left out."`
}

// ParentResult is what a parent card passes on to its children.
type ParentResult struct {
	ID       task.ID         `json:"id"`
	Title    string          `json:"title"`
	Summary  *string         `json:"summary"`
	Result   *string         `json:"result"`
	Metadata json.RawMessage `json:"metadata"`
	Branch   *string         `json:"branch_name"`
}

// FromParent converts a parent.
func FromParent(p task.Parent) ParentResult {
	return ParentResult{
		ID:       p.ID,
		Title:    p.Title,
		Summary:  OrNull(p.Summary),
		Result:   OrNull(p.Result),
		Metadata: p.Metadata,
		Branch:   OrNull(p.Branch),
	}
}

// Context is the Markdown document that tells a worker about its card.
type Context struct {
	Context string `json:"context"`
}
