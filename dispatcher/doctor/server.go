package doctor

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"andon/dispatcher/delivery"
	"andon/internal/health"
	"andon/internal/hook"
	"andon/internal/task"
)

// serverChecks returns the checks of what belongs to no profile.
func (d Doctor) serverChecks() []check {
	policy := d.Config.Policy
	checks := []check{single(ConfigSubject, d.CheckFile)}
	add := func(subject string, run func() health.Finding) {
		checks = append(checks, single(subject, func(context.Context) health.Finding { return run() }))
	}
	if _, exists := policy.Profiles[policy.DefaultAssignee]; !exists && policy.DefaultAssignee != "" {
		add("default_assignee", func() health.Finding {
			return problem("there is no profile "+policy.DefaultAssignee+", so a card with no assignee would wait",
				"add that profile to config.yaml, or name another under kanban.default_assignee")
		})
	}
	for _, name := range slices.Sorted(maps.Keys(policy.Hooks)) {
		add("hook "+name, func() health.Finding {
			if _, err := hook.Open(name, policy.Hooks[name], os.Getenv); err != nil {
				return explained(err.Error())
			}
			return ok("its secret is set")
		})
	}
	for _, name := range slices.Sorted(maps.Keys(policy.Receivers)) {
		add("receiver "+name, func() health.Finding { return d.checkReceiver(policy.Receivers[name]) })
	}
	if variable := d.Config.OIDC.ClientSecretEnv; variable != "" {
		add("server.oidc", func() health.Finding { return checkSecret("client_secret_env", variable) })
	}
	if variable := policy.SMTP.PasswordEnv; variable != "" {
		add("server.smtp", func() health.Finding { return checkSecret("password_env", variable) })
	}
	return checks
}

// checkSecret quotes only a name that is in capitals. Any other may be the secret itself, pasted in its place.
func checkSecret(key, variable string) health.Finding {
	name := "the variable that " + key + " names"
	if variable == strings.ToUpper(variable) {
		name = variable
	}
	if strings.TrimSpace(os.Getenv(variable)) == "" {
		return problem(name+" is unset or empty in the server's environment",
			"put the secret in it, and restart the server")
	}
	return ok(name + " is set")
}

// checkReceiver names the program only in the detail, because viewers are not shown a receiver's errors.
func (d Doctor) checkReceiver(receiver task.Program) health.Finding {
	env := delivery.ReceiverEnvironment(d.Home, receiver)
	found, _ := d.findProgram(receiver.Command[0], env)
	if found.Status == health.FoundOK {
		return ok("its program is there")
	}
	return quoting(receiver.Secrets.FromEnv(env).Mask(found.Summary), problem("its program cannot start",
		"repair the program, or correct the receiver's command, in which a relative path starts at the data folder"))
}
