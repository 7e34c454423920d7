package store

import (
	"database/sql"
	"fmt"
	"strings"
)

// control runs a statement that changes no data, such as BEGIN or SAVEPOINT.
func (t *tx) control(statement string) error {
	_, err := t.conn.ExecContext(t.ctx, statement)
	return err
}

// exec runs a statement that changes data.
func (t *tx) exec(statement string, args ...any) error {
	_, err := t.execResult(statement, args)
	return err
}

func (t *tx) execResult(statement string, args []any) (sql.Result, error) {
	t.wrote = true
	return t.conn.ExecContext(t.ctx, statement, args...)
}

// insertRow adds a row.
func (t *tx) insertRow(table string, columns []column) error {
	_, err := t.execInsert("INSERT", table, columns, "")
	return err
}

// insertRowForID adds a row, and returns its rowid.
func (t *tx) insertRowForID(table string, columns []column) (int64, error) {
	result, err := t.execInsert("INSERT", table, columns, "")
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// upsertRow adds a row, or follows an ON CONFLICT clause if its key is taken.
func (t *tx) upsertRow(table string, columns []column, onConflict string) error {
	_, err := t.execInsert("INSERT", table, columns, onConflict)
	return err
}

// replaceRow adds a row, in place of any that has the same key.
func (t *tx) replaceRow(table string, columns []column) error {
	_, err := t.execInsert("REPLACE", table, columns, "")
	return err
}

func (t *tx) execInsert(verb, table string, columns []column, onConflict string) (sql.Result, error) {
	values, err := columnValues(columns)
	if err != nil {
		return nil, err
	}
	var statement strings.Builder
	statement.Grow(len(columns) * typicalNameSize)
	statement.WriteString(verb + " INTO " + table + " (")
	writeNames(&statement, columns)
	statement.WriteString(") VALUES (?")
	for range len(columns) - 1 {
		statement.WriteString(", ?")
	}
	statement.WriteString(") ")
	statement.WriteString(onConflict)
	return t.execResult(statement.String(), values)
}

// updateRows sets columns in the rows that a WHERE clause picks. With no columns it does nothing.
func (t *tx) updateRows(table string, columns []column, where string, args ...any) error {
	if len(columns) == 0 {
		return nil
	}
	values, err := columnValues(columns)
	if err != nil {
		return err
	}
	var statement strings.Builder
	statement.Grow(len(columns)*typicalNameSize + len(where))
	statement.WriteString("UPDATE " + table + " SET ")
	for i, c := range columns {
		if i > 0 {
			statement.WriteString(", ")
		}
		statement.WriteString(c.name)
		statement.WriteString(" = ?")
	}
	statement.WriteString(" ")
	statement.WriteString(where)
	return t.exec(statement.String(), append(values, args...)...)
}

// columnValues returns plain driver values, which database/sql passes on without reflection.
func columnValues(columns []column) ([]any, error) {
	values := make([]any, len(columns))
	for i, c := range columns {
		value, err := c.field.Value()
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", c.name, err)
		}
		values[i] = value
	}
	return values, nil
}
