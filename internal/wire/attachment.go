package wire

import "andon/internal/task"

// Attachment is a file on a card.
type Attachment struct {
	ID         int64   `json:"id"`
	TaskID     task.ID `json:"task_id"`
	Filename   string  `json:"filename"`
	Size       int64   `json:"size"`
	UploadedBy string  `json:"uploaded_by"`
	CreatedAt  Unix    `json:"created_at"`
}

// FromAttachment converts an attachment.
func FromAttachment(a task.Attachment) Attachment {
	return Attachment{
		ID:         a.ID,
		TaskID:     a.TaskID,
		Filename:   a.Filename,
		Size:       a.Size,
		UploadedBy: a.UploadedBy,
		CreatedAt:  unix(a.CreatedAt),
	}
}
