package store

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"
)

// columns lists some of a table's columns, in the order in which a bind function gives their fields.
type columns string

// marks returns a placeholder for each column.
func (c columns) marks() string {
	return "?" + strings.Repeat(", ?", strings.Count(string(c), ","))
}

func (c columns) insertInto(table string) string {
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", table, c, c.marks())
}

func (c columns) replaceIn(table string) string {
	return "REPLACE" + strings.TrimPrefix(c.insertInto(table), "INSERT")
}

// changes returns a statement that sets only the columns whose fields differ, with their values.
// SQLite rewrites each index of a column that is set, whether or not its value is new.
func (c columns) changes(table string, old, fields []any) (statement string, values []any) {
	var set []string
	for i, name := range strings.Split(string(c), ",") {
		if !reflect.DeepEqual(old[i], fields[i]) {
			set, values = append(set, strings.TrimSpace(name)+" = ?"), append(values, fields[i])
		}
	}
	return "UPDATE " + table + " SET " + strings.Join(set, ", ") + " WHERE rowid = ?", values
}

// amend writes what has changed of a row.
func (t *tx) amend(table string, row int64, c columns, old, fields []any) error {
	statement, values := c.changes(table, old, fields)
	if len(values) == 0 {
		return nil
	}
	return t.exec(statement, append(values, row)...)
}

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

// conditions builds a WHERE clause. Its SQL is always a literal; users' values go in as arguments.
type conditions struct {
	clauses []string
	args    []any
}

func (c *conditions) when(applies bool, clause string, args ...any) {
	if applies {
		c.clauses, c.args = append(c.clauses, clause), append(c.args, args...)
	}
}

func (c *conditions) String() string {
	if len(c.clauses) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(c.clauses, " AND ")
}
