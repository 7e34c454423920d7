package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"andon/internal/realpath"
	"andon/internal/task"
	"andon/internal/text"
)

func sandboxFields(into *task.SandboxSettings, home Home) fields {
	return fields{
		"sandbox": oneOf(&into.Mode, task.SandboxModes...).
			doc("Whether the worker, setup and check are confined. With auto, they are if the machine can do it. " +
				"The default is auto for an agent, and off for a command."),
		"writable": pathList(&into.Writable, home, home.CheckWritable).
			doc("More paths that can be written in the sandbox. A path may start with ~/."),
		"hidden": pathList(&into.Hidden, home, checkHidden).
			doc("More paths that cannot be read in the sandbox. A path may start with ~/."),
	}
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

// checkSandbox refuses paths that would have no effect, because a person would rely on them.
func checkSandbox(key string, node *yaml.Node, settings task.SandboxSettings) error {
	const noSandbox = "%s has %s, but no sandbox: set sandbox to auto or required, or remove that key"
	if settings.Mode == task.SandboxOff && settings.Hidden != nil {
		return errorAt(nodeAt(node, "hidden"), noSandbox, key, "hidden")
	}
	if settings.Mode == task.SandboxOff && settings.Writable != nil {
		return errorAt(nodeAt(node, "writable"), noSandbox, key, "writable")
	}
	for _, path := range settings.Hidden {
		if slices.Contains(settings.Writable, path) {
			return errorAt(nodeAt(node, "hidden"), "%s: %s cannot be both writable and hidden", key, text.Quote(path))
		}
	}
	return nil
}

// pathList decodes a list of paths, which it makes absolute. An error names the line of its item.
func pathList(into *[]string, home Home, check func(path string) error) decoder {
	var items []string
	return stringList(&items).then(func(key string, node *yaml.Node) error {
		for i, item := range items {
			path, err := home.absolute(item)
			if err == nil {
				err = check(path)
			}
			if err != nil {
				return errorAt(node.Content[i], "%s: %v", key, err)
			}
			*into = append(*into, path)
		}
		return nil
	})
}

// absolute resolves a path that starts at the user's home folder, or that is relative to the data folder.
func (h Home) absolute(path string) (string, error) {
	switch {
	case strings.TrimSpace(path) == "" || strings.ContainsRune(path, 0):
		return "", fmt.Errorf("%s is not a path", text.Quote(path))
	case strings.ContainsAny(path, "*?$"):
		return "", fmt.Errorf("no shell expands %s: write each whole path", text.Quote(path))
	case path == "~" || strings.HasPrefix(path, "~/"):
		user, err := os.UserHomeDir()
		return filepath.Join(user, path[1:]), err
	case strings.HasPrefix(path, "~"):
		return "", fmt.Errorf("only ~/ is expanded, and not %s: write the whole path", text.Quote(path))
	case filepath.IsAbs(path):
		return filepath.Clean(path), nil
	default:
		return h.path(path), nil
	}
}

func checkHidden(path string) error {
	if realpath.Contains(path, "/bin/sh") {
		return fmt.Errorf("nothing could run with %s hidden", text.Quote(path))
	}
	return nil
}
