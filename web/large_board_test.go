package web

import (
	"database/sql"
	"slices"
	"testing"

	"andon/internal/task"
	"andon/store"
)

// multiply adds copies of a card, each newer than every card so far. The store would take minutes over so many.
func (f *fixture) multiply(id string, n int) {
	f.t.Helper()
	db := must(sql.Open("sqlite3", f.home.Database()))(f.t)
	defer db.Close()
	var kept string
	if err := db.QueryRow(`SELECT group_concat(name) FROM pragma_table_info('tasks') WHERE name NOT IN ('seq', 'id', 'since')`).Scan(&kept); err != nil {
		f.t.Fatal(err)
	}
	must(db.Exec(`WITH RECURSIVE numbers (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM numbers WHERE i < ?)
		INSERT INTO tasks (id, since, `+kept+`) SELECT printf('t_copy%d', i), since + i, `+kept+` FROM numbers, tasks WHERE id = ?;
		INSERT INTO task_search (docid, words) SELECT seq, title FROM tasks WHERE id GLOB 't_copy*'`, n, id))(f.t)
}

func TestThreeFailedCardsAreOnTheFirstScreenBesideAHundredThousandDoneOnes(t *testing.T) {
	f := newFixture(t).signIn()
	var failed []string
	for _, evidence := range []string{"no disk", "no route", "no token"} {
		failed = append(failed, f.ended(task.Settings{}, 1, evidence))
	}
	f.multiply(f.ended(task.Settings{}, 0, ""), 99_999)

	board := f.send("GET /", "").want(200, "<title>(3) ", "blocked 3<", "done 100,000<", "no disk", "no route", "no token")
	cards := board.find(` id="card-([^"]+)"`)
	if len(cards) != 3+rowsPerPage || !slices.Equal(slices.Sorted(slices.Values(cards[:3])), slices.Sorted(slices.Values(failed))) {
		t.Errorf("the board shows %v, want %v and a page of done cards", cards, failed)
	}
	f.send("GET /attention", "").want(200, failed...)
}

func TestASearchThatIsCutShortClaimsNoExactCountAndHidesNoRedOrFilteredCard(t *testing.T) {
	f := newFixture(t).signIn()
	old := f.ended(task.Settings{Title: "Export the ledger", Tenant: "north"}, 1, "no disk")
	done := f.ended(task.Settings{Title: "Export the stock", Tenant: "south"}, 0, "")
	f.multiply(f.ended(task.Settings{Title: "Export the prices"}, 0, ""), store.MaxMatches)

	f.send("GET /?search=export", "").want(200, "done 2,000+<", "newest 2,000 matches", "card-"+old)
	f.send("GET /?search=export&tenant=south", "").rows("card", done).want(200, "done 1<")
	f.send("GET /?search=export+ledger", "").rows("card", old).want(200, "blocked 1<")
}
