package task

import (
	"fmt"
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/text"
)

const maxFilenameBytes = 200

// Attachment describes a file that is attached to a card.
type Attachment struct {
	ID         int64
	TaskID     ID
	Filename   string
	Size       int64
	UploadedBy string
	CreatedAt  time.Time
}

// CleanFilename returns the last element of a path, without the control characters that would be unsafe
// in a file name or an HTTP header. It returns an error if no usable name is left.
func CleanFilename(path string) (string, error) {
	name := text.SingleLine(path[strings.LastIndexAny(path, `/\`)+1:])
	if strings.Trim(name, ".") == "" || len(name) > maxFilenameBytes {
		return "", fault.Field("file",
			"a file needs a name of 1 to %d bytes, not %s", maxFilenameBytes, text.Quote(name))
	}
	return name, nil
}

// CopyName returns the file name of the copy that a worker gets. It starts with the id, so it is unique.
func (a Attachment) CopyName() string {
	return fmt.Sprint(a.ID, "-", a.Filename)
}

// Attach records an event for each file that was attached to the card. The caller stores the files.
func Attach(filenames ...string) Action {
	return func(c *Change) error {
		for _, name := range filenames {
			c.record(EventAttached, Detail{Filename: name})
		}
		return nil
	}
}
