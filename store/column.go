package store

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"andon/internal/task"
)

// column pairs the name of a column with the Go field that holds its value.
//
// A binding is a function, such as [bindTask], that returns the columns of one Go value. The SELECT list, the INSERT
// and the UPDATE are all derived from it, so they cannot disagree about the order of the columns.
// TestBindings checks that each name matches its field. In a binding that is only read, a name may be any
// SQL expression.
type column struct {
	name  string
	field field
}

// field points to a Go value, and converts it to and from SQL. Scan refuses a value of the wrong SQL type.
type field interface {
	sql.Scanner
	driver.Valuer

	// equal reports whether two fields would be stored alike. Both must come from the same line of a binding.
	equal(other field) bool
}

type integer interface{ ~int | ~int64 }

func stringColumn[T ~string](name string, p *T) column {
	return column{name, stringField[T]{p}}
}

// nullStringColumn stores the empty string as NULL.
func nullStringColumn[T ~string](name string, p *T) column {
	return column{name, nullStringField[T]{p}}
}

func intColumn[T integer](name string, p *T) column {
	return column{name, intField[T]{p}}
}

// rowIDColumn is an INTEGER PRIMARY KEY. If the field is zero, SQLite chooses the key of the new row.
func rowIDColumn[T ~int64](name string, p *T) column {
	return column{name, rowIDField[T]{p}}
}

// nullIntColumn stores a nil pointer as NULL.
func nullIntColumn[T integer](name string, p **T) column {
	return column{name, nullIntField[T]{p}}
}

func boolColumn[T ~bool](name string, p *T) column {
	return column{name, boolField[T]{p}}
}

// dollarsColumn stores an amount as a number of dollars. A column that is added up is an [intColumn] instead.
func dollarsColumn(name string, p *task.USD) column {
	return column{name, dollarsField{p}}
}

// timeColumn stores a time as Unix milliseconds, and the zero time as NULL.
func timeColumn(name string, p *time.Time) column {
	return column{name, timeField{p}}
}

// durationColumn stores a duration as milliseconds.
func durationColumn(name string, p *time.Duration) column {
	return column{name, durationField{p}}
}

// blobColumn stores a nil slice as NULL.
func blobColumn(name string, p *[]byte) column {
	return column{name, blobField{p}}
}

// rawJSONColumn stores JSON text unchanged, and an empty message as NULL.
func rawJSONColumn(name string, p *json.RawMessage) column {
	return column{name, rawJSONField{p}}
}

// jsonColumn stores a value as JSON. Values are compared with equal, so they are encoded only to be written.
func jsonColumn[T any](name string, p *T, equal func(a, b T) bool) column {
	return column{name, jsonField[T]{p, equal}}
}

// equalSlices tells nil from empty, because JSON does.
func equalSlices[E comparable](a, b []E) bool {
	return (a == nil) == (b == nil) && slices.Equal(a, b)
}

// equalMaps tells nil from empty, because JSON does.
func equalMaps[K, V comparable](a, b map[K]V) bool {
	return (a == nil) == (b == nil) && maps.Equal(a, b)
}

// equalPointers reports whether both pointers are nil, or both point to equal values.
func equalPointers[T comparable](a, b *T) bool {
	if a == nil || b == nil {
		return a == b
	}
	return *a == *b
}

// qualify prefixes each name with a table's, for a join in which the names would be ambiguous.
func qualify(table string, columns []column) []column {
	for i := range columns {
		columns[i].name = table + "." + columns[i].name
	}
	return columns
}

// changedColumns returns the columns of updated whose values differ from those of old.
// An UPDATE should set no others, because SQLite rewrites every index of a column that is set.
func changedColumns[T any](bind func(*T) []column, old, updated *T) []column {
	before := bind(old)
	after := bind(updated)
	changed := after[:0]
	for i, c := range after {
		if !c.field.equal(before[i].field) {
			changed = append(changed, c)
		}
	}
	return changed
}
