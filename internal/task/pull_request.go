package task

// PullRequest is a card's branch on a forge.
type PullRequest struct {
	// Pushed is the commit that was last pushed, which is the lease of the next push.
	Pushed string `json:"pushed,omitempty"`
	// Number is zero until a pull request has been opened.
	Number int `json:"number,omitempty"`
	// URL is the pull request's page.
	URL string `json:"url,omitempty"`
}
