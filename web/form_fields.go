package web

import (
	"net/url"
	"strings"
)

// fieldParser parses the value of a form field. It is given the field's name for its error message.
type fieldParser[T any] = func(field, value string) (T, error)

// parseField parses one field of a form or a query. A blank field gives the zero value.
func parseField[T any](form url.Values, field string, parse fieldParser[T]) (T, error) {
	var zero T
	return parseFieldOr(form, field, parse, zero)
}

// parseFieldOr is like [parseField], but a blank field gives defaultValue.
func parseFieldOr[T any](form url.Values, field string, parse fieldParser[T], defaultValue T) (T, error) {
	value := strings.TrimSpace(form.Get(field))
	if value == "" {
		return defaultValue, nil
	}
	return parse(field, value)
}

// splitList splits a list of words that are separated by commas or spaces.
func splitList(value string) []string {
	return strings.Fields(strings.ReplaceAll(value, ",", " "))
}
