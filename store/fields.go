package store

import (
	"bytes"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"

	"andon/internal/task"
)

// This file has one implementation of [field] for each constructor in column.go.

func wrongType(src any, want string) error {
	return fmt.Errorf("got a value of type %T, want %s", src, want)
}

type stringField[T ~string] struct{ p *T }

func (f stringField[T]) Scan(src any) error {
	s, ok := src.(string)
	if !ok {
		return wrongType(src, "TEXT")
	}
	*f.p = T(s)
	return nil
}

func (f stringField[T]) Value() (driver.Value, error) { return string(*f.p), nil }

func (f stringField[T]) equal(other field) bool { return *f.p == *other.(stringField[T]).p }

type nullStringField[T ~string] struct{ p *T }

func (f nullStringField[T]) Scan(src any) error {
	if src == nil {
		*f.p = ""
		return nil
	}
	return stringField[T](f).Scan(src)
}

func (f nullStringField[T]) Value() (driver.Value, error) {
	if *f.p == "" {
		return nil, nil
	}
	return string(*f.p), nil
}

func (f nullStringField[T]) equal(other field) bool { return *f.p == *other.(nullStringField[T]).p }

type intField[T integer] struct{ p *T }

func (f intField[T]) Scan(src any) error {
	n, ok := src.(int64)
	if !ok {
		return wrongType(src, "INTEGER")
	}
	*f.p = T(n)
	return nil
}

func (f intField[T]) Value() (driver.Value, error) { return int64(*f.p), nil }

func (f intField[T]) equal(other field) bool { return *f.p == *other.(intField[T]).p }

type rowIDField[T ~int64] struct{ p *T }

func (f rowIDField[T]) Scan(src any) error { return intField[T](f).Scan(src) }

func (f rowIDField[T]) Value() (driver.Value, error) {
	if *f.p == 0 {
		return nil, nil
	}
	return int64(*f.p), nil
}

func (f rowIDField[T]) equal(other field) bool { return *f.p == *other.(rowIDField[T]).p }

type nullIntField[T integer] struct{ p **T }

func (f nullIntField[T]) Scan(src any) error {
	switch n := src.(type) {
	case nil:
		*f.p = nil
	case int64:
		*f.p = new(T(n))
	default:
		return wrongType(src, "INTEGER or NULL")
	}
	return nil
}

func (f nullIntField[T]) Value() (driver.Value, error) {
	if *f.p == nil {
		return nil, nil
	}
	return int64(**f.p), nil
}

func (f nullIntField[T]) equal(other field) bool {
	return equalPointers(*f.p, *other.(nullIntField[T]).p)
}

type boolField[T ~bool] struct{ p *T }

func (f boolField[T]) Scan(src any) error {
	n, ok := src.(int64)
	if !ok || (n != 0 && n != 1) {
		return wrongType(src, "the INTEGER 0 or 1")
	}
	*f.p = n == 1
	return nil
}

func (f boolField[T]) Value() (driver.Value, error) { return bool(*f.p), nil }

func (f boolField[T]) equal(other field) bool { return *f.p == *other.(boolField[T]).p }

type dollarsField struct{ p *task.USD }

func (f dollarsField) Scan(src any) error {
	dollars, ok := src.(float64)
	if !ok {
		return wrongType(src, "REAL")
	}
	*f.p = task.FromDollars(dollars)
	return nil
}

func (f dollarsField) Value() (driver.Value, error) { return f.p.Dollars(), nil }

func (f dollarsField) equal(other field) bool { return *f.p == *other.(dollarsField).p }

type timeField struct{ p *time.Time }

func (f timeField) Scan(src any) error {
	switch millis := src.(type) {
	case nil:
		*f.p = time.Time{}
	case int64:
		*f.p = time.UnixMilli(millis)
	default:
		return wrongType(src, "INTEGER or NULL")
	}
	return nil
}

func (f timeField) Value() (driver.Value, error) { return timeArg(*f.p), nil }

func (f timeField) equal(other field) bool {
	return f.p.UnixMilli() == other.(timeField).p.UnixMilli()
}

type durationField struct{ p *time.Duration }

func (f durationField) Scan(src any) error {
	millis, ok := src.(int64)
	if !ok {
		return wrongType(src, "INTEGER")
	}
	*f.p = time.Duration(millis) * time.Millisecond
	return nil
}

func (f durationField) Value() (driver.Value, error) { return f.p.Milliseconds(), nil }

func (f durationField) equal(other field) bool {
	return f.p.Milliseconds() == other.(durationField).p.Milliseconds()
}

type blobField struct{ p *[]byte }

func (f blobField) Scan(src any) error {
	switch data := src.(type) {
	case nil:
		*f.p = nil
	case []byte:
		*f.p = bytes.Clone(data) // The driver may reuse its buffer.
	default:
		return wrongType(src, "BLOB or NULL")
	}
	return nil
}

func (f blobField) Value() (driver.Value, error) {
	if *f.p == nil {
		return nil, nil
	}
	return *f.p, nil
}

func (f blobField) equal(other field) bool { return equalSlices(*f.p, *other.(blobField).p) }

type rawJSONField struct{ p *json.RawMessage }

func (f rawJSONField) Scan(src any) error {
	switch s := src.(type) {
	case nil:
		*f.p = nil
	case string:
		*f.p = json.RawMessage(s)
	default:
		return wrongType(src, "TEXT or NULL")
	}
	return nil
}

func (f rawJSONField) Value() (driver.Value, error) {
	if len(*f.p) == 0 {
		return nil, nil
	}
	return string(*f.p), nil
}

func (f rawJSONField) equal(other field) bool { return bytes.Equal(*f.p, *other.(rawJSONField).p) }

type jsonField[T any] struct {
	p           *T
	equalValues func(a, b T) bool
}

func (f jsonField[T]) Scan(src any) error {
	s, ok := src.(string)
	if !ok {
		return wrongType(src, "TEXT")
	}
	// Unmarshal would otherwise write into a map, slice or pointer that an earlier row still uses.
	var zero T
	*f.p = zero
	return json.Unmarshal([]byte(s), f.p)
}

func (f jsonField[T]) Value() (driver.Value, error) { return encodeJSON(f.p) }

func (f jsonField[T]) equal(other field) bool { return f.equalValues(*f.p, *other.(jsonField[T]).p) }

func encodeJSON(value any) (driver.Value, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return string(data), nil
}
