package store

import (
	"database/sql"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"andon/internal/search"
)

// Whatever is typed must be a valid query, and a text must be found by itself.
func FuzzSearch(f *testing.F) {
	for _, seed := range []string{
		"更新nginx配置", "é\u0301 \u0301", `a" OR "b NEAR/2 -c ^d words:e`, "ก่่า", "ǅ ﬁ ™ ½", "x\u20dd y", "करें", "\x00a",
	} {
		f.Add(seed)
	}
	db, err := sql.Open(driverName, ":memory:")
	if err != nil {
		f.Fatal(err)
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	if _, err := db.Exec(`CREATE VIRTUAL TABLE texts USING fts4 (words, tokenize=simple)`); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || len(text) > 500 {
			t.Skip("the limits refuse this")
		}
		must(db.Exec(`REPLACE INTO texts (docid, words) VALUES (1, search_text(?))`, text))(t)
		hasWord := strings.ContainsFunc(search.Fold(text), unicode.IsLetter)
		for _, query := range []string{search.Prefixes(text), search.Terms(text)} {
			var found bool
			err := db.QueryRow(`SELECT count(*) FROM texts WHERE words MATCH ?`, query).Scan(&found)
			if err != nil || (hasWord && !found) {
				t.Errorf("%+q does not find %+q: %v", query, text, err)
			}
		}
	})
}
