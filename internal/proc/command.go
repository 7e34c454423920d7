package proc

import (
	"errors"
	"fmt"
	"os"
	"syscall"
)

// Command is a program to start.
type Command struct {
	// Path is the program's file, as [LookPath] returns it.
	Path string   `json:"path"`
	Args []string `json:"args"`
	Dir  string   `json:"dir"`
	Env  []string `json:"env"`
	// Stdin is the path of a file.
	Stdin string `json:"stdin"`
}

// Start launches the command in a process group of its own, and returns its pid. The caller must reap it.
func (c Command) Start(stdout, stderr *os.File) (int, error) {
	stdin, err := os.Open(c.Stdin)
	if err != nil {
		return 0, err
	}
	defer stdin.Close()
	pid, err := syscall.ForkExec(c.Path, c.Args, &syscall.ProcAttr{
		Dir:   c.Dir,
		Env:   c.Env,
		Files: []uintptr{stdin.Fd(), stdout.Fd(), stderr.Fd()},
		Sys:   &syscall.SysProcAttr{Setpgid: true},
	})
	if errors.Is(err, syscall.ENOENT) || errors.Is(err, syscall.ENOEXEC) {
		return 0, fmt.Errorf("%s: %w; check that its first line is a #! that names a program, with no CRLF",
			c.Path, err)
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", c.Path, err)
	}
	return pid, nil
}
