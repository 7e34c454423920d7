package doctor

import (
	"context"
	"fmt"

	"andon/dispatcher/agent"
	"andon/internal/health"
	"andon/internal/proc"
	"andon/internal/task"
)

// checkAgent checks the agent's program, and then its sign-in.
func (p *profile) checkAgent(ctx context.Context) []health.Finding {
	path, err := proc.LookPath(string(p.Agent), p.env)
	if err != nil {
		return []health.Finding{explained(agent.NotInstalled(p.Agent).Error())}
	}
	install := "run `" + agent.InstallCommand(p.Agent) + "`"
	result := p.rehearse(ctx, task.Workspace{}, true, string(p.Agent), "--version")
	if result.NotTried {
		return []health.Finding{problem(fmt.Sprintf("%s cannot be tried (%s)", path, result.Failure),
			fixAndCheckAgain)}
	}
	if result.Failure != "" {
		return []health.Finding{quoting(result.Output,
			problem(fmt.Sprintf("`%s --version` fails (%s)", path, result.Failure), install))}
	}

	version, tested := agent.FindVersion(result.Output), agent.TestedVersion(p.Agent)
	program := ok(fmt.Sprintf("%s %s, at %s", p.Agent, version, path))
	if version == "" {
		program = quoting(result.Output, warning(path+" names no version", install))
	} else if version.Before(tested) {
		program = warning(fmt.Sprintf("%s, is older than the tested version, %s", program.Summary, tested), install)
	}
	return []health.Finding{program, about("sign-in", p.checkSignIn(ctx, !version.Before(tested)))}
}

// checkSignIn finds out whether there is a key or a stored sign-in. Only the provider could say whether it is valid.
func (p *profile) checkSignIn(ctx context.Context, isTested bool) health.Finding {
	signIn := agent.FindSignIn(agent.Options{AgentSettings: p.AgentSettings, Env: p.env})
	if signIn.Key != "" {
		return ok(signIn.Key + " is set")
	}
	if signIn.Status != nil && !isTested {
		return warning("no key is set, and this version cannot be asked whether it is signed in",
			"upgrade it, or "+signIn.Advice)
	}
	if signIn.Status != nil {
		// The output is not quoted, because it can name the account and part of its key.
		switch failure := p.rehearse(ctx, task.Workspace{}, true, signIn.Status...).Failure; failure {
		case "":
			return ok(string(p.Agent) + " says that it is signed in")
		case "exit 1":
		default:
			return problem(fmt.Sprintf("%s cannot say whether it is signed in (%s)", p.Agent, failure), signIn.Advice)
		}
	}
	if signIn.OwnProvider {
		return warning("its settings name another way to sign in, which only a run can try",
			"make sure that the profile's env or pass_env gives it the variables for that")
	}
	return problem(string(p.Agent)+" has no key, and is not signed in", signIn.Advice)
}
