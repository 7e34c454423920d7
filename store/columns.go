package store

import (
	"fmt"
	"reflect"
	"strings"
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

// unknown stands for an old field that differs from any new one.
type unknown struct{}

// amend writes only the columns of a row whose fields have changed.
// SQLite rewrites each index of a column that is set, whether or not its value is new.
func (t *tx) amend(table string, row int64, c columns, old, fields []any) error {
	var set []string
	var values []any
	for i, name := range strings.Split(string(c), ",") {
		if !reflect.DeepEqual(old[i], fields[i]) {
			set, values = append(set, strings.TrimSpace(name)+" = ?"), append(values, fields[i])
		}
	}
	if len(set) == 0 {
		return nil
	}
	return t.exec("UPDATE "+table+" SET "+strings.Join(set, ", ")+" WHERE rowid = ?", append(values, row)...)
}

// conditions builds a WHERE clause. Its SQL is always a literal; users' values go in as arguments.
type conditions struct {
	clauses []string
	args    []any
}

func (c *conditions) add(clause string, args ...any) {
	c.clauses, c.args = append(c.clauses, clause), append(c.args, args...)
}

func (c *conditions) when(applies bool, clause string, args ...any) {
	if applies {
		c.add(clause, args...)
	}
}

func (c *conditions) String() string {
	if len(c.clauses) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(c.clauses, " AND ")
}
