package worktree

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"andon/internal/proc"
)

// redirectingVariables would send git to another repository or change what its arguments mean. The server has them
// if it was started from a hook, for example.
var redirectingVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE",
	"GIT_PREFIX", "GIT_CONFIG", "GIT_CONFIG_PARAMETERS", "GIT_EXTERNAL_DIFF", "GIT_DIFF_OPTS",
	"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
}

// fixedVariables keep git from asking questions and from translating its messages. Replacement refs are ignored,
// because a worker could use one to show a reviewer something other than what lands.
var fixedVariables = []string{"GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1", "LC_ALL=C"}

// environment returns a command's variables. Settings are passed here, after any that the user passes in the same
// way, so that they also reach the commands that git starts.
func (r runner) environment() []string {
	env := slices.DeleteFunc(slices.Clone(r.git.Env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(redirectingVariables, name)
	})
	env = slices.Concat(env, fixedVariables, r.env)

	count, _ := strconv.Atoi(proc.Getenv(env, "GIT_CONFIG_COUNT"))
	for _, s := range slices.Concat(fixedSettings, r.git.overrides, r.settings) {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, s.Key))
		env = append(env, fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, s.Value))
		count++
	}
	return append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(count))
}
