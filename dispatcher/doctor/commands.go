package doctor

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"andon/internal/health"
	"andon/internal/proc"
	"andon/internal/task"
)

// role says when and where one of a profile's commands runs.
type role int

const (
	asSetup role = iota
	asWorker
	asCheck
	asStop // The stop command runs outside the sandbox.
)

// commandChecks returns the checks of the profile's commands, other than its worker.
func (p *profile) commandChecks() []check {
	var checks []check
	add := func(key string, command []string, as role) {
		if len(command) > 0 {
			checks = append(checks, single(key, func(ctx context.Context) health.Finding {
				return p.checkCommand(ctx, command, as)
			}))
		}
	}
	add("setup", p.Setup, asSetup)
	add("check", p.Profile.Check, asCheck)
	add("stop_command", p.StopCommand, asStop)
	return checks
}

const inWorkspace = "{workspace}/"

// checkCommand checks a command's program, and the script that it gives to an interpreter. It never runs the command.
func (p *profile) checkCommand(ctx context.Context, command []string, as role) health.Finding {
	found := p.findCommand(ctx, command, as)
	if found.Status != health.FoundOK && strings.ContainsAny(command[0], " \t\n=") {
		// The program's name may be a whole command line, or a variable, and only an operator may see those.
		found.Summary, found.Detail = "the command cannot start", found.Summary
		if found.Status == health.FoundWarning {
			found.Summary = "only a run can tell whether the command starts"
		}
	}
	return found
}

func (p *profile) findCommand(ctx context.Context, command []string, as role) health.Finding {
	command = task.Script("").Expand(command) // A card's body runs in bash, unless it names another program.
	program := command[0]
	if name, isInWorkspace := strings.CutPrefix(program, inWorkspace); isInWorkspace {
		if p.Workspace.Kind != task.Dir {
			return p.findInWorkspace(ctx, name, byKernel, as)
		}
		program = filepath.Join(p.Workspace.Path, name)
	}
	if strings.Contains(program, "{") {
		return warning("its program depends on the card", "run a card to try it")
	}
	found, files := p.findProgram(program, p.env)
	if _, err := proc.LookPath(program, p.env); err != nil && found.Status != health.FoundOK {
		return p.allowForSetup(found, as)
	} else if found.Status != health.FoundOK {
		return found
	}
	if script := scriptOf(command); script != "" {
		if found := p.findScript(ctx, script, as); found.Status != health.FoundOK {
			return found
		}
		found.Summary += ", with " + script
		if filepath.IsAbs(script) && len(readStart(script)) > 0 {
			files = append(files, script)
		}
	} else if shellWithOptions, line := splitShellLine(command); shellWithOptions != nil {
		shellWithOptions[0] = program
		if found := p.checkShellLine(ctx, shellWithOptions, line, as); found.Status != health.FoundOK {
			return found
		}
		found.Summary += ", with commands that only a run can try"
	}
	if as == asStop || !p.policy.Confines(p.Profile) {
		return found
	}
	const findHidden = `for file; do test -s "$file" || { printf %s "$file"; exit 3; }; done`
	probe := append([]string{"/bin/sh", "-c", findHidden, "sh"}, files...)
	result := p.rehearse(ctx, p.existingFolder(), false, probe...)
	if result.Failure == "exit 3" { // Any other failure is the sandbox's own, and has a finding of its own.
		return problem(result.Output+" cannot be seen from inside the sandbox",
			"move it out of the folder that the sandbox hides or empties, as docs/sandbox.md lists them")
	}
	return found
}

// allowForSetup makes a missing program a warning if the setup may install it. In the sandbox, no folder on PATH is
// writable.
func (p *profile) allowForSetup(missing health.Finding, as role) health.Finding {
	if len(p.Setup) > 0 && as != asSetup && p.Workspace.Kind == task.Worktree && !p.policy.Confines(p.Profile) {
		return unless("the setup installs it", missing)
	}
	return missing
}

var (
	interpreter = regexp.MustCompile(`^(sh|bash|zsh|python[\d.]*|node|ruby|perl)$`)
	// scriptName has an extension, because Node would add one to a name that lacks it.
	scriptName = regexp.MustCompile(`^[^-{][^{]*\.\w+$`)
)

// scriptOf returns the file that a command such as [python3, tools/test.py] runs, or "".
func scriptOf(command []string) string {
	if len(command) < 2 || !interpreter.MatchString(filepath.Base(command[0])) {
		return ""
	}
	return scriptName.FindString(strings.TrimPrefix(command[1], inWorkspace))
}

func (p *profile) findScript(ctx context.Context, script string, as role) health.Finding {
	if !filepath.IsAbs(script) {
		if p.Workspace.Kind != task.Dir {
			return p.findInWorkspace(ctx, script, byInterpreter, as)
		}
		script = filepath.Join(p.Workspace.Path, script)
	}
	if _, err := os.Stat(script); err != nil {
		return problem("the script "+script+" is missing", "create it, or correct its path")
	}
	return ok(script)
}
