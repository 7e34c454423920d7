package wire

import "andon/internal/task"

// RemoveTasks is the body of a request to remove several cards.
type RemoveTasks struct {
	IDs []string `json:"ids" minItems:"1"`
}

// Removal reports what a request has removed for good, and where copies remain.
type Removal struct {
	Removed []string  `json:"removed" doc:"A card's id, or words such as \"comment 7 of t_3fa9c2d1\"."`
	Refused []Refusal `json:"refused"`
	// Conversations lists the cards whose agents' conversations were deleted.
	Conversations []task.ID `json:"conversations" doc:"The cards whose agents' conversations went with it."`
	Backups       []string  `json:"backups" doc:"The files in the backups folder that still have what was removed."`
	// Branches lists the git branches of the removed cards, which Andon never deletes.
	Branches []Branch `json:"branches"`
	Kept     []Kept   `json:"kept" doc:"The files and folders that were not removed."`
	// Readers lists the cards whose workers may have copied what was removed to a log, a workspace or a result.
	Readers []task.ID `json:"read_by" doc:"The remaining cards whose workers could read what was removed."`
	Twins   []task.ID `json:"also_on" doc:"The other cards that have the same comment."`
}

// Refusal is a card that was not removed.
type Refusal struct {
	ID     task.ID `json:"id"`
	Reason string  `json:"reason"`
	// Err is the reason as the server has it.
	Err error `json:"-"`
}

// Branch is a branch of a git repository.
type Branch struct {
	Name       string `json:"name"`
	Repository string `json:"repository"`
}

// Remains says, in a sentence for each, where copies of what was removed may remain.
func (r Removal) Remains() []string {
	var lines []string
	for _, path := range r.Backups {
		lines = append(lines, "The backup "+path+" still has it.")
	}
	for _, b := range r.Branches {
		lines = append(lines, "The branch "+b.Name+" remains in "+b.Repository+".")
	}
	for _, kept := range r.Kept {
		lines = append(lines, "Kept "+kept.Path+": "+kept.Reason+".")
	}
	for _, id := range r.Twins {
		lines = append(lines, string(id)+" has the same comment.")
	}
	for _, id := range r.Readers {
		lines = append(lines, "A worker of "+string(id)+" could read it, and may have copied it to its log or files.")
	}
	return lines
}
