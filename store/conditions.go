package store

import (
	"database/sql/driver"
	"slices"
	"strings"
	"time"
)

// conditions builds a WHERE clause. Its SQL is always a literal, and users' values go in as arguments.
type conditions struct {
	clauses []string
	args    []any
}

func (c *conditions) add(clause string, args ...any) {
	c.clauses = append(c.clauses, clause)
	c.args = append(c.args, args...)
}

func (c *conditions) addIf(applies bool, clause string, args ...any) {
	if applies {
		c.add(clause, args...)
	}
}

func (c *conditions) clone() *conditions {
	return &conditions{clauses: slices.Clone(c.clauses), args: slices.Clone(c.args)}
}

// String returns the WHERE clause with a leading space, or "" if there are no conditions.
func (c *conditions) String() string {
	if len(c.clauses) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(c.clauses, " AND ")
}

// timeArg converts a time to a query argument, in the form that [timeColumn] stores.
func timeArg(t time.Time) driver.Value {
	if t.IsZero() {
		return nil
	}
	return t.UnixMilli()
}

// listArg converts a list to a query argument for json_each.
func listArg[E any](list []E) driver.Valuer {
	return jsonList[E](list)
}

type jsonList[E any] []E

func (l jsonList[E]) Value() (driver.Value, error) { return encodeJSON([]E(l)) }
