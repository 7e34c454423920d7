package cli

import (
	"encoding/json"
	"fmt"
	"time"

	"andon/internal/input"
	"andon/internal/wire"
)

// parseInto returns a flag function that parses the flag's value into a variable.
func parseInto[T any](into *T, parse func(string) (T, error)) func(string) error {
	return func(s string) error {
		value, err := parse(s)
		if err != nil {
			return err
		}
		*into = value
		return nil
	}
}

// setField returns a flag function that parses the flag's value into a field of a patch.
func setField[T any](field *wire.Clearable[T], parse func(string) (T, error)) func(string) error {
	return func(s string) error {
		value, err := parse(s)
		if err != nil {
			return err
		}
		*field = wire.Set(&value)
		return nil
	}
}

// setOrClearField is like [setField], but the value none clears the field.
func setOrClearField[T any](field *wire.Clearable[T], parse func(string) (T, error)) func(string) error {
	return func(s string) error {
		if isNone(s) {
			*field = wire.Set[T](nil)
			return nil
		}
		return setField(field, parse)(s)
	}
}

// parseString accepts any text, and leaves its validation to the server.
func parseString[S ~string](s string) (S, error) {
	return S(s), nil
}

func parseInt[N int | int64](s string) (N, error) {
	return input.WholeNumber[N]("the value", s)
}

func parseDuration(s string) (time.Duration, error) {
	return input.Duration("the time", s)
}

func parseJSON(s string) (json.RawMessage, error) {
	var value json.RawMessage
	if err := json.Unmarshal([]byte(s), &value); err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %w", err)
	}
	return value, nil
}
