package wire

// Backup is both the request for a backup and its response. The file is on the server's machine.
type Backup struct {
	File string `json:"file" doc:"An absolute path, at which there is no file yet."`
	Size int64  `json:"size,omitempty" readOnly:"true"`
}
