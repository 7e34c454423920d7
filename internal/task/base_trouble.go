package task

import "time"

// BaseTrouble is a reason why cards cannot land that is none of their faults.
type BaseTrouble struct {
	Kind TroubleKind `json:"kind"`
	// Repository is the [Location.Repository] of the base.
	Repository string `json:"repository"`
	Branch     string `json:"branch"`
	// Evidence is the check's error, or says what is in the way and what to do about it.
	Evidence string `json:"evidence"`
	// Files lists the first few of the files that are in the way.
	Files []string `json:"files,omitempty"`
	// State is a digest of the base's commit and of whatever is in the way. Once it changes, landing is tried again.
	State string `json:"state,omitempty"`
	// RetryAt is when a forge has asked to be called again, or zero if it did not say.
	RetryAt time.Time `json:"retry_at,omitzero"`
}

// TroubleKind says what is wrong with a base.
type TroubleKind string

// The kinds of trouble.
const (
	BaseFailsCheck   TroubleKind = "check"         // The check fails on the base alone.
	CheckoutInTheWay TroubleKind = "checkout"      // A person's edits, or a rebase, are in the way.
	ForgeRefuses     TroubleKind = "forge_refuses" // The token, the address or the remote is wrong.
	ForgeIsDown      TroubleKind = "forge_down"    // The forge does not answer, or limits its rate.
)

// Describe says what is wrong, in a clause that has no evidence.
func (t BaseTrouble) Describe() string {
	switch t.Kind {
	case BaseFailsCheck:
		return "the check fails on " + t.Branch + " itself"
	case CheckoutInTheWay:
		return "a checkout of " + t.Branch + " is in the way"
	case ForgeRefuses:
		return "the forge refuses access"
	default:
		return "the forge is unavailable"
	}
}

// IsForge reports whether the trouble is with a forge, so that nothing on this machine shows when it is over.
func (t BaseTrouble) IsForge() bool {
	return t.Kind == ForgeRefuses || t.Kind == ForgeIsDown
}
