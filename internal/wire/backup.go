package wire

import (
	"fmt"
	"strings"
	"time"

	"andon/internal/text"
)

// Backup is both the request for a backup and its response. The file is on the server's machine.
type Backup struct {
	File string `json:"file" required:"false" doc:"An absolute path, at which there is no file yet. Without one, the daily backup is written if it is missing."`
	Size int64  `json:"size,omitempty" readOnly:"true"`

	Backups []BackupFile `json:"backups,omitempty" readOnly:"true" doc:"For the daily backup: every file in the backups folder, newest first."`
}

// BackupFile is a backup in the data folder.
type BackupFile struct {
	File      string `json:"file"`
	Size      int64  `json:"size"`
	CreatedAt Unix   `json:"created_at"`
	Cards     *int   `json:"cards" doc:"The number of cards in it, or null if they cannot be counted."`
	Empty     bool   `json:"empty" doc:"True if it has no card, and no event outside the system stream."`
}

// Describe names the backup, as in "/data/backups/daily.db (3 h old, 1.2 MiB, 40 cards)".
func (b BackupFile) Describe(now time.Time) string {
	age := text.RoughDuration(now.Sub(b.CreatedAt.Time()).Truncate(time.Second)) + " old"
	if b.CreatedAt.Time().After(now.Add(time.Minute)) {
		age = "dated in the future"
	}
	return fmt.Sprintf("%s (%s, %s, %s)", b.File, age, text.Bytes(b.Size), b.DescribeContents())
}

// DescribeContents says what the backup holds, as in "40 cards".
func (b BackupFile) DescribeContents() string {
	switch {
	case b.Empty:
		return "an empty board"
	case b.Cards != nil:
		return text.Count(*b.Cards, "card")
	default:
		return "contents unknown"
	}
}

// DescribeBackups lists the backups in the data folder under a heading, each on a line of its own.
func DescribeBackups(backups []BackupFile, now time.Time) string {
	if len(backups) == 0 {
		return "The data folder has no backups."
	}
	lines := ConvertAll(backups, func(b BackupFile) string { return b.Describe(now) })
	return "The backups in the data folder are:\n  " + strings.Join(lines, "\n  ")
}
