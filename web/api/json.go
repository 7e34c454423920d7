package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"andon/internal/limit"
)

const byteOrderMark = "\uFEFF"

// treatBodiesAsJSON ignores the Content-Type of a request, so that a plain `curl -d` works.
// This does not expose the API to forms on other sites, because it accepts only bearer tokens, and no cookies.
func treatBodiesAsJSON(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !IsUpload(r) {
			r.Header.Set("Content-Type", "application/json")
		}
		next.ServeHTTP(w, r)
	})
}

// unmarshalJSON decodes a request body. huma calls it twice: first with a *any, which it validates against the
// schema, and then with the type that the handler takes.
func unmarshalJSON(data []byte, into any) error {
	data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	if err := limit.CheckNesting("the JSON", data); err != nil {
		return err
	}
	if !utf8.Valid(data) {
		return errors.New("the JSON is not UTF-8 text")
	}
	if _, forValidation := into.(*any); forValidation && json.Valid(data) {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber() // A payload may hold a number that does not fit in a float64.
		return decoder.Decode(into)
	}
	err := json.Unmarshal(data, into)
	if typeErr, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		// Validation has rejected every other mismatch, so this is a number such as 3.0 in an integer field.
		field := typeErr.Field[strings.LastIndex(typeErr.Field, ".")+1:]
		return fmt.Errorf("%s must be a plain whole number, not the %s", field, typeErr.Value)
	}
	if err != nil {
		return fmt.Errorf("the JSON is broken: %w", err)
	}
	return nil
}
