package doctor

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"andon/internal/health"
	"andon/internal/proc"
	"andon/internal/task"
)

var (
	shell = regexp.MustCompile(`^(sh|bash|dash|zsh)$`)
	// shellOptions end with -c. They name no file, which the shell would run.
	shellOptions = regexp.MustCompile(`^(-[eulx]+ |-[eulx]*o \w+ )*-[eulx]*c$`)
	// variables matches the plain assignments that come before a command's first word.
	variables = regexp.MustCompile(`^\s*(\w+=[\w./+:,@-]* +)+`)
	// leadingCommand matches a command whose first word the shell takes as it stands.
	leadingCommand = regexp.MustCompile(`^\s*([\w./+-]+)(?:$|[;&|\n]|\s+[^(\s]|\s*$)`)
	// plainCommand matches one that has no quotes or brackets, so that the next surely starts after it.
	plainCommand = regexp.MustCompile(`^[\w./+=:,@* -]+(&&|;|\n)`)
)

// splitShellLine takes a command such as [bash, -e, -c, LINE] apart. The shell is nil for any other.
func splitShellLine(command []string) (shellWithOptions []string, line string) {
	for i := 2; i < len(command) && shell.MatchString(filepath.Base(command[0])); i++ {
		if shellOptions.MatchString(strings.Join(command[1:i], " ")) {
			return slices.Clone(command[:i]), command[i]
		}
	}
	return nil, ""
}

// leadingPrograms returns the first word of each command in a line, as far as that can be told without a shell.
func leadingPrograms(line string) []string {
	var programs []string
	for {
		if assigned := variables.FindString(line); !strings.Contains(assigned, "PATH=") {
			line = line[len(assigned):]
		}
		match := leadingCommand.FindStringSubmatch(line)
		if match == nil {
			return programs
		}
		programs = append(programs, match[1])
		command := plainCommand.FindString(line)
		if command == "" {
			return programs
		}
		line = line[len(command):]
	}
}

// findMissing prints the first of its arguments that the shell cannot find. It stops at a word of the shell's own,
// such as cd or export, which may change what the later ones mean.
const findMissing = `for name; do
	file=$(command -v -- "$name") || { printf '\n%s' "$name"; exit 3; }
	case $file in /*) ;; *) exit 0 ;; esac
done`

// checkShellLine looks for the programs with which a line starts. It has the same shell do that, in place of the line.
func (p *profile) checkShellLine(ctx context.Context, shellWithOptions []string, line string, as role) health.Finding {
	programs := leadingPrograms(line)
	isRelativePath := func(name string) bool { return strings.Contains(name, "/") && !filepath.IsAbs(name) }
	if i := slices.IndexFunc(programs, isRelativePath); i == 0 && p.Workspace.Kind != task.Dir {
		return p.findInWorkspace(ctx, programs[0], byShell, as)
	} else if i > 0 {
		programs = programs[:i]
	}
	if len(programs) == 0 || as == asStop {
		return ok("")
	}
	if file := programs[0]; strings.Contains(file, "/") {
		if isRelativePath(file) {
			file = filepath.Join(p.Workspace.Path, file)
		}
		if found := p.checkStart(file, readStart(file), byShell); found.Status != health.FoundOK {
			return found
		}
	}
	probe := slices.Concat(shellWithOptions, []string{findMissing, "sh"}, programs)
	result := p.rehearse(ctx, p.existingFolder(), false, probe...)
	missing := result.Output[strings.LastIndexByte(result.Output, '\n')+1:]
	// The server puts Andon's own program on PATH, but there may not have been a server yet.
	if result.Failure != "exit 3" || missing == filepath.Base(p.Home.Binary()) {
		return ok("")
	}
	found := problem(fmt.Sprintf("the shell cannot find %q", missing), p.adviseOn(missing))
	isRelative := func(folder string) bool { return !filepath.IsAbs(folder) }
	hasRelativeFolder := slices.ContainsFunc(filepath.SplitList(proc.Getenv(p.env, "PATH")), isRelative)
	switch {
	case missing != programs[0]:
		return unless("an earlier command installs it", found)
	case p.Workspace.Kind == task.Worktree && hasRelativeFolder:
		return unless("PATH leads to it in the worktree", found)
	default:
		return p.allowForSetup(found, as)
	}
}
