package hermes

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"andon/internal/input"
)

// row is one row of the copy. SQLite lets any column hold any type, so every value is read as text and then parsed.
type row struct {
	columns []string
	values  []any
}

func (r row) get(column string) any {
	if i := slices.Index(r.columns, column); i >= 0 {
		return r.values[i]
	}
	return nil
}

// raw returns a value as text, and NULL as "".
func (r row) raw(column string) string {
	switch value := r.get(column).(type) {
	case nil:
		return ""
	case string:
		return value
	case []byte:
		return string(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return fmt.Sprint(value)
	}
}

// word returns a status, an outcome or a kind in the spelling that both boards use.
func (r row) word(column string) string {
	return strings.ToLower(strings.TrimSpace(r.raw(column)))
}

// parseTime accepts Unix seconds, with or without a fraction, or a written time.
func parseTime(s string) (time.Time, bool) {
	if seconds, err := strconv.ParseFloat(s, 64); err == nil {
		s = strconv.FormatFloat(seconds, 'f', 0, 64)
	}
	t, err := input.Time("time", s, time.UTC)
	return t, err == nil
}

// eachRow visits a query's rows one at a time, until ctx ends.
func (b *Board) eachRow(ctx context.Context, query string, args []any, visit func(row) error) error {
	// The driver would watch a context with a goroutine for each row.
	rows, err := b.conn.QueryContext(context.WithoutCancel(ctx), query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	r := row{columns: columns, values: make([]any, len(columns))}
	targets := make([]any, len(columns))
	for i, column := range r.columns {
		r.columns[i] = strings.ToLower(column)
		targets[i] = &r.values[i]
	}
	for rows.Next() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := visit(r); err != nil {
			return err
		}
	}
	return rows.Err()
}

func (b *Board) exec(ctx context.Context, statements string, args ...any) error {
	_, err := b.conn.ExecContext(context.WithoutCancel(ctx), statements, args...)
	return err
}
