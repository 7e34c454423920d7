package health

import (
	"time"

	"andon/internal/text"
)

// ServerProblem is trouble with the server itself, which lasts until a person removes its cause.
type ServerProblem struct {
	// Type is [Config], [DiskSpace], [Backups] or [Retention]. The server has at most one problem of each type.
	Type Type
	// Evidence is the latest error or measurement.
	Evidence string
	Since    time.Time
}

// serverItems holds the words of the item for each type of server problem.
var serverItems = map[Type]Item{
	Config: {
		Title:        "The file config.yaml was refused",
		Explanation:  "the old configuration stays in force, and the server cannot start again until the file is fixed",
		Fix:          "andon reload  # after fixing the file",
		errorSummary: "only an operator can see the error",
	},
	DiskSpace: {
		Title:       "The disk is nearly full",
		Explanation: "once it is full, work stands still",
		Fix:         "andon gc  # or free some space in another way",
	},
	Backups: {
		Title:       "The daily backup failed",
		Explanation: "the board's latest changes are in no backup",
		Fix:         "andon backup",
	},
	Retention: {
		Title:       "The daily gc failed",
		Explanation: "old files may fill the disk; it is tried again every hour, and at each reload",
		Fix:         "andon reload  # after fixing the cause, to try again now",
	},
}

// Item returns the attention item for the problem.
func (p ServerProblem) Item() Item {
	item := serverItems[p.Type]
	item.Type = p.Type
	item.Key = ServerKey
	item.Name = item.Title
	item.Evidence = p.Evidence
	item.Since = p.Since
	item.Count = 1
	return item
}

// ForViewer returns the problem without anything that a viewer may not see.
func (p ServerProblem) ForViewer() ServerProblem {
	p.Evidence = p.Item().ForViewer().Evidence
	return p
}

// Disk is the space on the disk that holds the data folder, in bytes. The zero value means that it is not known.
type Disk struct {
	Free, Total uint64
}

// Shortage describes the free space if it is less than both 1 GiB and a tenth of the disk, and otherwise returns "".
// A disk that was low stays low until it has a little more than that, so that one which hovers at the limit
// does not send a notice each time that it crosses it.
func (d Disk) Shortage(wasLow bool) string {
	enough := min(1<<30, d.Total/10)
	if wasLow {
		enough += enough / 10
	}
	if d.Free >= enough {
		return ""
	}
	return "the data folder's disk has " + text.Number(int(d.Free>>20)) + " MiB free"
}
