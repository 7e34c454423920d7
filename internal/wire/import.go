package wire

// Import asks for another program's board to be brought over.
type Import struct {
	Source string `json:"source" doc:"The program: hermes."`
	File   string `json:"file" doc:"An absolute path on the server's machine."`
}

// Imported is the report of an import. Its counts are of what was added.
type Imported struct {
	Tasks       int `json:"tasks"`
	Links       int `json:"links"`
	Comments    int `json:"comments"`
	Runs        int `json:"runs"`
	Events      int `json:"events"`
	Attachments int `json:"attachments"`

	AlreadyImported int      `json:"already_imported" doc:"Cards that an earlier import brought. They were not touched."`
	LeftOut         []Remark `json:"left_out"`
	Changed         []Remark `json:"changed"`
	MissingProfiles []string `json:"missing_profiles" doc:"Assignees of new unfinished cards that config.yaml lacks."`
	Paused          bool     `json:"paused" doc:"Whether the board is paused now."`
}

// Remark counts the things that an import treated alike.
type Remark struct {
	What     string   `json:"what"`
	Count    int      `json:"count"`
	Examples []string `json:"examples" doc:"The first hundred."`
}
