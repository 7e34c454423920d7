package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"andon/internal/input"
	"andon/internal/task"
	"andon/internal/wire"
)

func set[T any](field *wire.Clearable[T], parse func(string) (T, error)) func(string) error {
	return func(s string) error {
		value, err := parse(s)
		*field = wire.Set(&value)
		return err
	}
}

func setOrClear[T any](field *wire.Clearable[T], parse func(string) (T, error)) func(string) error {
	return func(s string) error {
		if isNone(s) {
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
	return input.WholeNumber[int]("the value", s)
}

func attempts(s string) (int, error) {
	n, err := wholeNumber(s)
	return n, cmp.Or(err, task.CheckLimit("it", n))
}

func duration(s string) (time.Duration, error) {
	return input.Duration("the time", s)
}

func jsonValue(s string) (json.RawMessage, error) {
	var value json.RawMessage
	if err := json.Unmarshal([]byte(s), &value); err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %w", err)
	}
	return value, nil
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
