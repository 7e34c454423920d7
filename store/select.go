package store

import (
	"strings"
	"time"
)

// selectRow reads the columns of a binding from one row. The query starts after the SELECT list, usually with FROM.
// If there is no row, the error is [sql.ErrNoRows].
func selectRow[T any](v *view, bind func(*T) []column, from string, args ...any) (T, error) {
	var row T
	columns := bind(&row)
	err := v.db.QueryRowContext(v.ctx, selectSQL(columns, from), args...).Scan(scanTargets(columns)...)
	return row, err
}

// selectRows is like [selectRow], but reads every row.
func selectRows[T any](v *view, bind func(*T) []column, from string, args ...any) ([]T, error) {
	return selectRowsWhile(v, bind, nil, from, args...)
}

// selectRowsWhile is like [selectRows], but stops before the first row that keep refuses. A nil keep refuses none.
func selectRowsWhile[T any](v *view, bind func(*T) []column, keep func(T) bool, from string, args ...any) ([]T, error) {
	var row T
	columns := bind(&row)
	return scanRows(v, &row, scanTargets(columns), keep, selectSQL(columns, from), args)
}

func selectSQL(columns []column, from string) string {
	var query strings.Builder
	query.Grow(len(columns)*typicalNameSize + len(from))
	query.WriteString("SELECT ")
	writeNames(&query, columns)
	query.WriteString(" ")
	query.WriteString(from)
	return query.String()
}

// typicalNameSize is enough room for most columns in a statement, so that its buffer seldom has to grow.
const typicalNameSize = 20

func writeNames(query *strings.Builder, columns []column) {
	for i, c := range columns {
		if i > 0 {
			query.WriteString(", ")
		}
		query.WriteString(c.name)
	}
}

func scanTargets(columns []column) []any {
	targets := make([]any, len(columns))
	for i, c := range columns {
		targets[i] = c.field
	}
	return targets
}

// scanRows scans each row into targets, which point into *row, and collects a copy of *row each time.
// The copies share no memory, because every [field] replaces its value instead of writing into it.
func scanRows[T any](v *view, row *T, targets []any, keep func(T) bool, query string, args []any) ([]T, error) {
	rows, err := v.db.QueryContext(v.ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var list []T
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		if keep != nil && !keep(*row) {
			break
		}
		list = append(list, *row)
	}
	return list, rows.Err()
}

// The query functions below take a whole statement that returns one column. Those that return one value
// fail with [sql.ErrNoRows] if there is no row.

func queryInt[T integer](v *view, query string, args ...any) (T, error) {
	var n T
	err := v.db.QueryRowContext(v.ctx, query, args...).Scan(intField[T]{&n})
	return n, err
}

func queryInts[T integer](v *view, query string, args ...any) ([]T, error) {
	var n T
	return scanRows(v, &n, []any{intField[T]{&n}}, nil, query, args)
}

func queryString(v *view, query string, args ...any) (string, error) {
	var s string
	err := v.db.QueryRowContext(v.ctx, query, args...).Scan(stringField[string]{&s})
	return s, err
}

func queryStrings[T ~string](v *view, query string, args ...any) ([]T, error) {
	var s T
	return scanRows(v, &s, []any{stringField[T]{&s}}, nil, query, args)
}

func queryBool(v *view, query string, args ...any) (bool, error) {
	var b bool
	err := v.db.QueryRowContext(v.ctx, query, args...).Scan(boolField[bool]{&b})
	return b, err
}

// queryTime returns the zero time for NULL.
func queryTime(v *view, query string, args ...any) (time.Time, error) {
	var t time.Time
	err := v.db.QueryRowContext(v.ctx, query, args...).Scan(timeField{&t})
	return t, err
}

func queryBlob(v *view, query string, args ...any) ([]byte, error) {
	var data []byte
	err := v.db.QueryRowContext(v.ctx, query, args...).Scan(blobField{&data})
	return data, err
}

// lastID returns the highest id that an AUTOINCREMENT table has ever given out, or 0.
func lastID[ID ~int64](v *view, table string) (ID, error) {
	return queryInt[ID](v, `SELECT ifnull(max(seq), 0) FROM sqlite_sequence WHERE name = ?`, table)
}

// mapRows calls convert on each row, and stops at the first error.
func mapRows[Row, T any](rows []Row, convert func(Row) (T, error)) ([]T, error) {
	list := make([]T, len(rows))
	for i, row := range rows {
		converted, err := convert(row)
		if err != nil {
			return nil, err
		}
		list[i] = converted
	}
	return list, nil
}

// selectMap is like [selectRows], but returns each row under the value that it has in one more column.
func selectMap[K comparable, V any](
	v *view, keyColumn func(string, *K) column, keyName string, bind func(*V) []column, from string, args ...any,
) (map[K]V, error) {
	type entry struct {
		key   K
		value V
	}
	bindEntry := func(e *entry) []column { return append(bind(&e.value), keyColumn(keyName, &e.key)) }
	entries, err := selectRows(v, bindEntry, from, args...)
	if err != nil {
		return nil, err
	}

	rows := make(map[K]V, len(entries))
	for _, e := range entries {
		rows[e.key] = e.value
	}
	return rows, nil
}
