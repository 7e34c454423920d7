package proc

import (
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Environ formats variables as sorted NAME=value pairs.
func Environ(variables map[string]string) []string {
	env := make([]string, 0, len(variables))
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		env = append(env, name+"="+variables[name])
	}
	return env
}

// Getenv returns the last value that NAME=value pairs give to a name, or "".
func Getenv(env []string, name string) string {
	for _, pair := range slices.Backward(env) {
		if value, found := strings.CutPrefix(pair, name+"="); found {
			return value
		}
	}
	return ""
}

// Setenv returns a copy of NAME=value pairs in which a name has a new value.
func Setenv(env []string, name, value string) []string {
	env = slices.DeleteFunc(slices.Clone(env), func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
	return append(env, name+"="+value)
}

// LookPath finds a program on the PATH in env, rather than on this process's PATH. It skips relative folders.
func LookPath(program string, env []string) (string, error) {
	if strings.Contains(program, "/") {
		path, err := exec.LookPath(program)
		if err != nil {
			return "", fmt.Errorf("the program %s is missing, or is not executable", program)
		}
		return path, nil
	}
	for _, pair := range env {
		dirs, isPath := strings.CutPrefix(pair, "PATH=")
		if !isPath {
			continue
		}
		for _, dir := range filepath.SplitList(dirs) {
			if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(dir) {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("the program %q is not on PATH", program)
}
