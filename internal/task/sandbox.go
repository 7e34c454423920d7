package task

// SandboxSettings says how a profile's worker, setup and check are confined.
type SandboxSettings struct {
	Mode SandboxMode
	// OffByDefault is true if Mode is [SandboxOff] only because the profile runs a command and names no mode.
	OffByDefault bool `json:"-"`
	// Writable and Hidden are absolute paths, which are added to the sandbox's own lists.
	Writable, Hidden []string
}

// SandboxMode says whether a profile's runs take place in the sandbox.
type SandboxMode string

// The sandbox modes.
const (
	SandboxAuto     SandboxMode = "auto"     // Runs are confined if the machine can do that.
	SandboxRequired SandboxMode = "required" // The profile is halted if the machine cannot.
	SandboxOff      SandboxMode = "off"
)

// SandboxModes lists every sandbox mode.
var SandboxModes = []SandboxMode{SandboxAuto, SandboxRequired, SandboxOff}

// Confines reports whether a profile's runs start in the sandbox, or not at all.
func (p *Policy) Confines(profile Profile) bool {
	mode := profile.Sandbox.Mode
	return mode == SandboxRequired || (mode == SandboxAuto && p.SandboxProblem == "")
}
