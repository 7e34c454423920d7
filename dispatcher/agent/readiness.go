package agent

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"andon/internal/task"
)

// This file finds out whether an agent can work, without calling a model.

// readiness describes how to tell that of one agent.
type readiness struct {
	// tested is the version that .ci/run installs.
	tested Version
	// keys are the variables of which any one signs the agent in.
	keys []string
	// status are the arguments with which the agent exits with 0 if it has a stored sign-in, and with 1 if not.
	status []string
	// hasOwnProvider reports whether the agent is set up to sign in by some way that neither of those shows.
	hasOwnProvider func(Options) bool
	signInAdvice   string
}

var readinessOf = map[task.Agent]readiness{
	task.Claude: {
		tested: "2.1.358",
		keys:   []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"},
		status: []string{"auth", "status", "--json"},
		hasOwnProvider: func(o Options) bool {
			return slices.ContainsFunc(o.Args, func(arg string) bool { return strings.HasPrefix(arg, "--settings") })
		},
		signInAdvice: "run `claude auth login` as the server's user, or start the server with ANTHROPIC_API_KEY set",
	},
	task.Codex: {
		tested: "0.177.4",
		keys:   []string{"CODEX_API_KEY"},
		status: []string{"login", "status"},
		hasOwnProvider: func(o Options) bool {
			settings := readSettings(filepath.Join(o.codexHome(), "config.toml"))
			return bytes.Contains(settings, []byte("model_provider")) ||
				slices.ContainsFunc(o.Args, codexProviderArgument.MatchString)
		},
		signInAdvice: "run `codex login` as the server's user, or start the server with CODEX_API_KEY set, " +
			"as codex ignores OPENAI_API_KEY",
	},
	task.Gemini: {
		tested: "0.72.0",
		keys:   []string{"GEMINI_API_KEY"},
		hasOwnProvider: func(o Options) bool {
			return o.getenv("GOOGLE_GENAI_USE_VERTEXAI") != ""
		},
		signInAdvice: "start the server with GEMINI_API_KEY set, as a run does not get gemini's stored sign-in",
	},
}

var codexProviderArgument = regexp.MustCompile(`model_provider|^(--oss|--profile|-p$)`)

// Version is the three numbers of an agent's version, such as 2.1.358.
type Version string

var versionLine = regexp.MustCompile(`(?m)^(?:[\w-]+ )?(\d+\.\d+\.\d+)`)

// FindVersion returns the version in what an agent prints for --version, or "".
func FindVersion(output string) Version {
	if match := versionLine.FindStringSubmatch(output); match != nil {
		return Version(match[1])
	}
	return ""
}

// Before reports whether a version is older than another.
func (v Version) Before(other Version) bool {
	return slices.Compare(v.numbers(), other.numbers()) < 0
}

func (v Version) numbers() []int {
	var numbers []int
	for part := range strings.SplitSeq(string(v), ".") {
		number, _ := strconv.Atoi(part) // An empty version is older than any other.
		numbers = append(numbers, number)
	}
	return numbers
}

// TestedVersion returns the oldest version of an agent that is known to work.
func TestedVersion(agent task.Agent) Version {
	return readinessOf[agent].tested
}

// InstallCommand returns the command that installs or upgrades an agent.
func InstallCommand(agent task.Agent) string {
	return "npm install -g " + adapters[agent].npmPackage
}

// SignIn is what can be told of an agent's sign-in without starting it.
type SignIn struct {
	// Key names the variable that signs it in. It is empty if there is none.
	Key string
	// Status is the command that exits with 0 if it has a stored sign-in, and with 1 if not. It is nil if a run cannot
	// use one. Only a tested version may be given it, because an older one may take its words for a prompt.
	Status []string
	// OwnProvider is true if its settings may sign it in without either.
	OwnProvider bool
	// Advice says how to sign it in.
	Advice string
}

// FindSignIn needs only the options' settings and variables.
func FindSignIn(o Options) SignIn {
	r := readinessOf[o.Agent]
	signIn := SignIn{OwnProvider: r.hasOwnProvider(o), Advice: r.signInAdvice}
	isSet := func(name string) bool { return strings.TrimSpace(o.getenv(name)) != "" }
	if i := slices.IndexFunc(r.keys, isSet); i >= 0 {
		signIn.Key = r.keys[i]
	}
	if r.status != nil {
		signIn.Status = append([]string{string(o.Agent)}, r.status...)
	}
	return signIn
}
