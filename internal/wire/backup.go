package wire

// Backup is both the request for a backup and its response. The file is on the server's machine.
type Backup struct {
	File string `json:"file" required:"false" doc:"An absolute path, at which there is no file yet. Without one, the daily backup is written if it is missing."`
	Size int64  `json:"size,omitempty" readOnly:"true"`
}
