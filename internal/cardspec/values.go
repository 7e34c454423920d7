package cardspec

import (
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/task"
	"andon/internal/text"
)

// value converts a field of [task.Settings] to and from typed text and JSON.
type value interface {
	parse(into *task.Settings, typed Typed) error
	format(from task.Settings) string
	clear(in *task.Settings)
	properties(of Setting) []Property
}

// scalar is a value of type T that has one JSON key, whose type is J. The zero T means that it is unset.
type scalar[T comparable, J any] struct {
	field    func(*task.Settings) *T
	fromText func(field, s string) (T, error)
	toText   func(T) string
	fromJSON func(field string, j J) (T, error)
	toJSON   func(T) J
	jsonType JSONType
	// keySuffix and unit state the unit of the JSON value, in its key and in its description.
	keySuffix, unit string
}

func textValue(field func(*task.Settings) *string) value {
	return scalar[string, string]{
		field:    field,
		fromText: accept[string],
		toText:   identity[string],
		fromJSON: accept[string],
		toJSON:   identity[string],
		jsonType: JSONString,
	}
}

func boolValue(field func(*task.Settings) *bool) value {
	return scalar[bool, bool]{
		field:    field,
		fromText: input.Bool,
		toText:   func(bool) string { return "on" }, // A browser sends this for a ticked checkbox.
		fromJSON: accept[bool],
		toJSON:   identity[bool],
		jsonType: JSONBoolean,
	}
}

// numberValue is a whole number that must pass a check.
func numberValue(field func(*task.Settings) *int, check func(field string, n int) error) value {
	return scalar[int, int]{
		field: field,
		fromText: func(field, s string) (int, error) {
			n, err := input.WholeNumber[int](field, s)
			if err != nil {
				return 0, err
			}
			return n, check(field, n)
		},
		toText:   strconv.Itoa,
		fromJSON: func(field string, n int) (int, error) { return n, check(field, n) },
		toJSON:   identity[int],
		jsonType: JSONInteger,
	}
}

func anyNumber(string, int) error { return nil }

func durationValue(field func(*task.Settings) *time.Duration) value {
	return scalar[time.Duration, float64]{
		field:     field,
		fromText:  input.Duration,
		toText:    text.ExactDuration,
		fromJSON:  input.Seconds,
		toJSON:    time.Duration.Seconds,
		jsonType:  JSONNumber,
		keySuffix: "_seconds",
		unit:      "seconds",
	}
}

// ParseCostLimit parses a limit on a card's cost. It refuses zero, which is stored as no limit at all,
// whereas a person who types it wants to spend nothing.
func ParseCostLimit(field, s string) (task.USD, error) {
	limit, err := task.ParseUSD(field, s)
	if err != nil {
		return 0, err
	}
	if limit == 0 || limit >= 1_000_000*task.Dollar {
		return 0, fault.Field(field, "%s must be above zero and below a million dollars, not %s", field, text.Quote(s))
	}
	return limit, nil
}

func dollarsValue(field func(*task.Settings) *task.USD) value {
	return scalar[task.USD, float64]{
		field:    field,
		fromText: ParseCostLimit,
		toText:   task.USD.Decimal,
		fromJSON: func(field string, dollars float64) (task.USD, error) {
			return ParseCostLimit(field, strconv.FormatFloat(dollars, 'g', -1, 64))
		},
		toJSON:   task.USD.Dollars,
		jsonType: JSONNumber,
	}
}

func timeValue(field func(*task.Settings) *time.Time) value {
	return scalar[time.Time, int64]{
		field:    field,
		fromText: func(field, s string) (time.Time, error) { return input.Time(field, s, time.Local) },
		toText:   func(t time.Time) string { return t.Format("2006-01-02 15:04:05Z07:00") },
		fromJSON: input.UnixTime,
		toJSON:   time.Time.Unix,
		jsonType: JSONInteger,
		unit:     "Unix seconds",
	}
}

func identity[T any](v T) T { return v }

func accept[T any](_ string, v T) (T, error) { return v, nil }

func (v scalar[T, J]) parse(into *task.Settings, typed Typed) error {
	parsed, err := v.fromText(typed.Field, typed.Text)
	if err != nil {
		return err
	}
	*v.field(into) = parsed
	return nil
}

func (v scalar[T, J]) format(from task.Settings) string {
	var unset T
	if *v.field(&from) == unset {
		return ""
	}
	return v.toText(*v.field(&from))
}

func (v scalar[T, J]) clear(in *task.Settings) {
	var unset T
	*v.field(in) = unset
}

func (v scalar[T, J]) properties(of Setting) []Property {
	key := of.Name + v.keySuffix
	doc := of.Help
	if v.unit != "" {
		// The form's help shows how to type the value, which does not apply to JSON.
		doc = of.Label + ", in " + v.unit + "."
	}
	return []Property{{
		Name: key, Type: v.jsonType, Doc: doc,
		Encode: v.encode,
		Decode: func(into *task.Settings, data json.RawMessage) error { return v.decode(into, key, data) },
	}}
}

func (v scalar[T, J]) encode(from task.Settings) json.RawMessage {
	var unset T
	if *v.field(&from) == unset {
		return json.RawMessage("null")
	}
	data, _ := json.Marshal(v.toJSON(*v.field(&from))) // Strings, booleans and finite numbers always encode.
	return data
}

func (v scalar[T, J]) decode(into *task.Settings, key string, data json.RawMessage) error {
	var given *J
	if err := json.Unmarshal(data, &given); err != nil {
		// JSON Schema counts 3.0 and 1e3 as integers, so they pass validation and only fail here.
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && v.jsonType == JSONInteger {
			return fault.Field(key, "%s must be a plain whole number, not the %s", key, wrong.Value)
		}
		return fault.Field(key, "%s is not a valid %s", key, v.jsonType)
	}
	if given == nil {
		v.clear(into)
		return nil
	}
	decoded, err := v.fromJSON(key, *given)
	if err != nil {
		return err
	}
	*v.field(into) = decoded
	return nil
}
