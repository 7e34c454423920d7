package wire

// Import is the body of a request to import another program's board.
type Import struct {
	Source string `json:"source" doc:"The program: hermes."`
	File   string `json:"file" doc:"An absolute path on the server's machine."`
}

// Imported is the report of an import. It counts only what the import added.
type Imported struct {
	Tasks       int `json:"tasks"`
	Links       int `json:"links"`
	Comments    int `json:"comments"`
	Runs        int `json:"runs"`
	Events      int `json:"events"`
	Attachments int `json:"attachments"`

	AlreadyImported int      `json:"already_imported" doc:"The number of cards that had already been imported. They were not changed."`
	LeftOut         []Remark `json:"left_out"`
	Changed         []Remark `json:"changed"`
	MissingProfiles []string `json:"missing_profiles" doc:"Assignees of new unfinished cards that are not profiles in config.yaml."`
	Paused          bool     `json:"paused" doc:"Whether the board is paused now."`
}

// Remark counts the things that an import left out, or changed, for the same reason.
type Remark struct {
	What     string   `json:"what"`
	Count    int      `json:"count"`
	Examples []string `json:"examples" doc:"The first 100 of them."`
}
