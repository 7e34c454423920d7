package store

import (
	"database/sql/driver"
	"encoding/json"
	"time"
)

// instant stores a time as Unix milliseconds, and the zero time as NULL.
type instant time.Time

func at(t *time.Time) *instant { return (*instant)(t) }

func (i *instant) Scan(src any) error {
	*i = instant{}
	if ms, ok := src.(int64); ok {
		*i = instant(time.UnixMilli(ms))
	}
	return nil
}

func (i *instant) Value() (driver.Value, error) {
	if t := time.Time(*i); !t.IsZero() {
		return t.UnixMilli(), nil
	}
	return nil, nil
}

// span stores a duration as milliseconds.
type span time.Duration

func lasting(d *time.Duration) *span { return (*span)(d) }

func (s *span) Scan(src any) error {
	ms, _ := src.(int64)
	*s = span(time.Duration(ms) * time.Millisecond)
	return nil
}

func (s *span) Value() (driver.Value, error) {
	return time.Duration(*s).Milliseconds(), nil
}

// verbatim stores JSON as the text that it is, and none as NULL.
type verbatim json.RawMessage

func raw(m *json.RawMessage) *verbatim { return (*verbatim)(m) }

func (v *verbatim) Scan(src any) error {
	*v = nil
	if s, ok := src.(string); ok {
		*v = verbatim(s)
	}
	return nil
}

func (v *verbatim) Value() (driver.Value, error) {
	if len(*v) == 0 {
		return nil, nil
	}
	return string(*v), nil
}

// encoded stores a Go value as JSON.
type encoded[T any] struct{ value *T }

func asJSON[T any](value *T) encoded[T] { return encoded[T]{value} }

func (e encoded[T]) Scan(src any) error {
	s, _ := src.(string)
	return json.Unmarshal([]byte(s), e.value)
}

func (e encoded[T]) Value() (driver.Value, error) {
	data, err := json.Marshal(e.value)
	return string(data), err
}
