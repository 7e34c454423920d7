package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"andon/internal/input"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/wire"
)

// none clears a setting in `andon edit` and `andon assign`.
const none = "none"

// settingFlags adds the flags that create and edit share. Each one that is given fills in the patch.
func settingFlags(flags *pflag.FlagSet, p *wire.TaskPatch) {
	flags.Func("body", "what the worker is to do, as `text`", set(&p.Body, verbatim))
	flags.Func("body-file", "read the body from a `file`, or from stdin with -", set(&p.Body, readBody))
	flags.Func("assignee", "the `profile` that runs it", setOrClear(&p.Assignee, verbatim))
	flags.Func("priority", "a `number`; higher runs first", set(&p.Priority, wholeNumber))
	flags.Func("tenant", "a `label` to filter by", setOrClear(&p.Tenant, verbatim))
	flags.Func("max-retries", "the `number` of attempts before it is blocked", setOrClear(&p.MaxRetries, attempts))
	flags.Func("max-runtime", "the `time` that each attempt may take: 90, 30m, 2h, 1d", setOrClear(&p.MaxRuntimeSeconds, func(s string) (float64, error) {
		d, err := duration(s)
		return d.Seconds(), err
	}))
	flags.Func("scheduled-at", "do not start before this `time`: 2027-03-01T04:00, with or without a zone, or Unix seconds", setOrClear(&p.ScheduledAt, moment))
	flags.BoolFunc("at-most-once", "block it after any failed run, and never retry by itself", set(&p.AtMostOnce, strconv.ParseBool))
	flags.Func("branch", "the `name` of its worktree's branch (default andon/ID)", setOrClear(&p.BranchName, verbatim))
	flags.Func("workspace", "`where` it runs: scratch, dir:PATH or worktree:REPO", func(s string) error {
		var w task.Workspace
		here, err := os.Getwd()
		if err == nil && !strings.EqualFold(s, none) {
			w, err = task.ParseWorkspace(s, here)
		}
		p.WorkspaceKind, p.WorkspacePath = wire.Set(wire.OrNull(string(w.Kind))), wire.Set(wire.OrNull(w.Path))
		return err
	})
}

func set[T any](field *wire.Clearable[T], parse func(string) (T, error)) func(string) error {
	return func(s string) error {
		value, err := parse(s)
		*field = wire.Set(&value)
		return err
	}
}

func setOrClear[T any](field *wire.Clearable[T], parse func(string) (T, error)) func(string) error {
	return func(s string) error {
		if strings.EqualFold(s, none) {
			*field = wire.Set[T](nil)
			return nil
		}
		return set(field, parse)(s)
	}
}

// parsed is the function of a flag that has a parser.
func parsed[T any](into *T, parse func(string) (T, error)) func(string) error {
	return func(s string) (err error) {
		*into, err = parse(s)
		return err
	}
}

func verbatim(s string) (string, error) { return s, nil }

func wholeNumber(s string) (int, error) {
	n, err := strconv.Atoi(s)
	if err != nil {
		return 0, errors.New("it must be a whole number")
	}
	return n, nil
}

func attempts(s string) (int, error) {
	n, err := wholeNumber(s)
	return n, cmp.Or(err, task.CheckLimit("it", n))
}

func duration(s string) (time.Duration, error) {
	return input.Duration("the time", s)
}

func moment(s string) (wire.Unix, error) {
	t, err := input.Time("it", s, time.Local)
	return wire.Unix(t.Unix()), err
}

func jsonValue(s string) (json.RawMessage, error) {
	var value json.RawMessage
	if err := json.Unmarshal([]byte(s), &value); err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %w", err)
	}
	return value, nil
}

// readBody reads a text file as editors save it. Of a huge one it reads only enough to be refused.
func readBody(path string) (string, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return "", err
		}
		defer file.Close()
	}
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), 2*int64(limit.Body)+4))
	if err == nil && len(data) <= 2*int(limit.Body) && !utf8.Valid(data) {
		err = errors.New("it is not UTF-8 text: save it as UTF-8")
	}
	return string(data), err
}

// acceptSingulars lets a flag that may be repeated be typed without its s.
func acceptSingulars(flags *pflag.FlagSet, plurals ...string) {
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if slices.Contains(plurals, name+"s") {
			name += "s"
		}
		return pflag.NormalizedName(name)
	})
}

func word[W ~string](s string) (W, error) { return W(s), nil }

func longNumber(s string) (int64, error) {
	n, err := wholeNumber(s)
	return int64(n), err
}
