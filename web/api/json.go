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

// treatBodiesAsJSON lets `curl -d` work. Only a bearer token gets in, so a forged form gains nothing.
func treatBodiesAsJSON(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !IsUpload(r) {
			r.Header.Set("Content-Type", "application/json")
		}
		next.ServeHTTP(w, r)
	})
}

func unmarshal(data []byte, into any) error {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if err := limit.CheckNesting("the JSON", data); err != nil {
		return err
	}
	if !utf8.Valid(data) {
		return errors.New("the JSON is not UTF-8 text")
	}
	if _, forSchema := into.(*any); forSchema && json.Valid(data) {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber() // a payload may hold a number that no float does
		return decoder.Decode(into)
	}
	err := json.Unmarshal(data, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok { // the schema has caught all other types
		return fmt.Errorf("%s must be a plain whole number, not the %s", wrong.Field[strings.LastIndex(wrong.Field, ".")+1:], wrong.Value)
	} else if err != nil {
		return fmt.Errorf("the JSON is broken: %w", err)
	}
	return nil
}
