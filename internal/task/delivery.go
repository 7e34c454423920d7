package task

// ReviewMode says when a person reviews a card's work.
type ReviewMode string

// The review modes.
const (
	ReviewAlways ReviewMode = "always" // Every completion goes to a person.
	ReviewAsked  ReviewMode = "asked"  // The worker decides.
)

// LandMode says how a card's work reaches its base.
type LandMode string

// The landing modes.
const (
	LandNone  LandMode = "none"
	LandMerge LandMode = "merge"
	LandPR    LandMode = "pr"
)

// Lands reports whether the work leaves the card's branch.
func (m LandMode) Lands() bool {
	return m == LandMerge || m == LandPR
}

// Delivery is the part of a profile that says how a card's work gets from its worker into the base.
type Delivery struct {
	// Base is the branch that cards start from and land in. Empty means the repository's default branch,
	// and [CheckedOutBranch] whatever is checked out.
	Base string
	// Setup runs in a new worktree before its first worker, until it has succeeded once.
	Setup  []string
	Review ReviewMode
	// Reviewer is the profile that reviews the work before a person does. It is usually empty.
	Reviewer string
	Land     LandMode
	Forge    Forge
}

// CheckedOutBranch is the base that stands for the branch which is checked out when a card first runs.
const CheckedOutBranch = "HEAD"

// Forge is the repository on GitHub, Gitea or Forgejo in which pull requests are opened.
type Forge struct {
	// URL is the repository's address in the forge's API.
	URL string `json:"url"`
	// TokenEnv names the server's variable that holds the token. No worker gets it.
	TokenEnv string `json:"token_env"`
	// Remote is git's name for the repository.
	Remote string `json:"remote"`
}
