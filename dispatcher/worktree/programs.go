package worktree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"andon/internal/proc"
)

// programKey matches the settings that name a program which one of Andon's commands could run.
var programKey = regexp.MustCompile(`^(filter\..*\.(clean|smudge|process|required)|merge\..*\.driver` +
	`|diff\.(external|.*\.(command|textconv))|hook\..*\.command|credential\.(.*\.)?helper` +
	`|core\.(sshcommand|gitproxy|askpass|alternaterefscommand)|remote\..*\.uploadpack` +
	`|protocol\.(ext\.)?allow|gpg\.(.*\.)?program` +
	`|lfs\.(customtransfer\..*\.(path|args)|extension\..*\.(clean|smudge)))$`)

// hookKey stands for the post-checkout hook in a list of programs. Its value is the hook's digest and path.
const hookKey = "andon.hook"

// configuration is git's settings for a repository, in the order in which git reads them.
type configuration struct {
	settings []setting
	// conditional has the settings of the files that are included only for some branches or worktrees.
	conditional []setting
}

// configuration reads the settings of a git folder, without those that Andon itself passes to every command.
func (g Git) configuration(ctx context.Context, gitDir string) (configuration, error) {
	g.overrides = nil
	settings, includes, err := g.in(gitDir).listSettings(ctx)
	if err != nil {
		return configuration{}, err
	}
	config := configuration{settings: settings[:max(0, len(settings)-len(fixedSettings))]}
	const maxIncludes = 100 // Files may include each other.
	for i := 0; i < len(includes) && i < maxIncludes; i++ {
		// Git ignores an included file that is missing.
		included, more, _ := g.in(gitDir).listSettings(ctx, "--includes", "--file", includes[i])
		config.conditional = append(config.conditional, included...)
		includes = append(includes, more...)
	}
	return config, ctx.Err()
}

// listSettings also returns the paths of the files that are included under a condition.
func (r runner) listSettings(ctx context.Context, options ...string) (settings []setting, paths []string, err error) {
	fields, err := r.fields(ctx, append([]string{"config", "--list", "--show-origin", "-z"}, options...)...)
	if err != nil {
		return nil, nil, err
	}
	for pair := range slices.Chunk(fields, 2) {
		key, value, _ := strings.Cut(pair[len(pair)-1], "\n")
		settings = append(settings, setting{key, value})
		if strings.HasPrefix(key, "includeif.") {
			paths = append(paths, r.git.expand(value, filepath.Dir(strings.TrimPrefix(pair[0], "file:"))))
		}
	}
	return settings, paths, nil
}

// expand resolves a path in a setting, which may start at the home folder or be relative to another.
func (g Git) expand(path, folder string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		return filepath.Join(proc.Getenv(g.Env, "HOME"), rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

// value returns the last value of a setting, or "".
func (c configuration) value(key string) string {
	for _, s := range slices.Backward(c.settings) {
		if s.Key == key {
			return s.Value
		}
	}
	return ""
}

// programs returns the settings that name programs, and the post-checkout hook if there is one.
func (g Git) programs(config configuration, repository string) []setting {
	programs := slices.DeleteFunc(slices.Concat(config.conditional, config.settings), func(s setting) bool {
		return !programKey.MatchString(s.Key)
	})
	hooks := filepath.Join(repository, "hooks")
	if path := config.value("core.hookspath"); path != "" {
		// A relative path means the owner's copy of the hooks, never the one in a card's worktree.
		hooks = g.expand(path, ownersCheckout(repository))
	}
	hook := filepath.Join(hooks, "post-checkout")
	if info, err := os.Stat(hook); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
		content, _ := os.ReadFile(hook) // A hook that cannot be read reports that when it is run.
		programs = append(programs, setting{hookKey, fmt.Sprintf("%x %s", sha256.Sum256(content), hook)})
	}
	return programs
}

// ownersCheckout returns the top of a repository's own files, or the repository itself if it has none.
func ownersCheckout(repository string) string {
	if filepath.Base(repository) == ".git" {
		return filepath.Dir(repository)
	}
	return repository
}
