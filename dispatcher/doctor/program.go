package doctor

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"andon/internal/health"
	"andon/internal/proc"
	"andon/internal/realpath"
	"andon/internal/text"
)

// findProgram checks that a program would start, without starting it. It also returns the files that the start needs.
func (d Doctor) findProgram(program string, env []string) (_ health.Finding, files []string) {
	path, err := proc.LookPath(program, env)
	switch {
	case err != nil && program == filepath.Base(d.Home.Binary()):
		return ok("andon, which the server puts on PATH"), nil
	case err != nil:
		return problem(err.Error(), d.adviseOn(program)), nil
	}
	found, interpreters := checkFirstLine(path, readStart(path), env)
	return found, append(interpreters, path)
}

// checkFirstLine checks that the kernel could execute a file that starts with these bytes. It also returns the
// programs that its #! line names.
func checkFirstLine(path string, start []byte, env []string) (_ health.Finding, files []string) {
	if bytes.IndexByte(start, 0) >= 0 || start == nil {
		return ok(path), nil // It is compiled, or may only be executed.
	}
	line, _, _ := bytes.Cut(start, []byte("\n"))
	words := strings.Fields(strings.TrimPrefix(string(line), "#!"))
	switch {
	case !namesInterpreter(line) || len(words) == 0:
		return problem(path+" does not start with #!",
			"give it a first line such as #!/bin/sh, with no byte-order mark before that"), nil
	case bytes.HasSuffix(line, []byte("\r")):
		return problem(path+" has Windows line endings", "save it with LF, and not CRLF"), nil
	}
	interpreters := words[:1]
	if filepath.Base(words[0]) == "env" && len(words) == 2 && !strings.HasPrefix(words[1], "-") {
		interpreters = words
	}
	for _, name := range interpreters {
		interpreter, err := proc.LookPath(name, env)
		if err != nil {
			return problem(fmt.Sprintf("%s cannot start, as %v", path, err),
				"install that, or correct the #! line"), nil
		}
		files = append(files, interpreter)
	}
	return ok(path), files
}

func namesInterpreter(start []byte) bool {
	return bytes.HasPrefix(start, []byte("#!"))
}

// startSize is how much of a file the kernel looks at to execute it.
const startSize = 256

// readStart returns the start of a file, or nil if it cannot be read.
func readStart(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, startSize)) // The part that was read is judged.
	return start
}

// adviseOn returns the likeliest fix for a program that was not found.
func (d Doctor) adviseOn(program string) string {
	info, err := os.Stat(program)
	switch {
	case err == nil && filepath.IsAbs(program) && info.Mode().IsRegular():
		return "run `chmod +x " + text.QuoteForShell(program) + "`"
	case strings.Contains(program, " "):
		return "write each argument as an item of its own, as in [npm, test], or use [sh, -c, \"...\"]"
	case strings.Contains(program, "="):
		return "set a variable in the profile's env, and start the command with its program"
	case filepath.IsAbs(program) && realpath.Contains(string(d.Home), program):
		return "correct its path: a relative one starts at the data folder, " +
			"and {workspace}/NAME at the card's workspace"
	case strings.Contains(program, "/"):
		return "install it there, or correct its path"
	default:
		return "install it, or give its whole path, or set PATH in the profile's env"
	}
}
