package config

import (
	"andon/internal/limit"
	"andon/internal/task"
)

func sandboxFields(into *task.SandboxSettings) fields {
	return fields{"sandbox": scalar(&into.Mode, parseSandboxMode)}
}

func parseSandboxMode(key, s string) (task.SandboxMode, error) {
	return limit.OneOf(key, s, task.SandboxModes)
}

// sandboxModeOf returns a profile's setting, or else the default for its kind of worker.
func sandboxModeOf(profile task.Profile) task.SandboxMode {
	switch {
	case profile.Sandbox.Mode != "":
		return profile.Sandbox.Mode
	case profile.Agent != "":
		return task.SandboxAuto
	default:
		return task.SandboxOff
	}
}
