package wire

// Board is the response to a pause or a resume of the whole board.
type Board struct {
	Paused  bool `json:"paused"`
	Running int  `json:"running"`
}

// Reloaded is the response to a reload of config.yaml.
type Reloaded struct {
	Profiles []string `json:"profiles"`
}
