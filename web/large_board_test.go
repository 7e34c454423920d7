package web

import (
	"database/sql"
	"slices"
	"testing"

	"andon/internal/task"
	"andon/store"
)

// cloneCard inserts n copies of a card, each newer than the last.
// It writes to the database directly, because creating so many cards through the store would take minutes.
func (f *fixture) cloneCard(id string, n int) {
	f.t.Helper()
	db := must(sql.Open("sqlite3", f.home.Database()))(f.t)
	defer db.Close()

	const selectCopiedColumns = `
		SELECT group_concat(name) FROM pragma_table_info('tasks') WHERE name NOT IN ('seq', 'id', 'since')`
	var columns string
	if err := db.QueryRow(selectCopiedColumns).Scan(&columns); err != nil {
		f.t.Fatal(err)
	}
	insertCopies := `
		WITH RECURSIVE numbers (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM numbers WHERE i < ?)
		INSERT INTO tasks (id, since, ` + columns + `)
		SELECT printf('t_copy%d', i), since + i, ` + columns + ` FROM numbers, tasks WHERE id = ?`
	must(db.Exec(insertCopies, n, id))(f.t)
	must(db.Exec(`INSERT INTO task_search (docid, words) SELECT seq, title FROM tasks WHERE id GLOB 't_copy*'`))(f.t)
}

func sorted(ids []string) []string {
	return slices.Sorted(slices.Values(ids))
}

func TestFailedCardsAreOnTheFirstScreenOfALargeBoard(t *testing.T) {
	f := newFixture(t).signIn()
	var failed []string
	for _, errorLine := range []string{"no disk", "no route", "no token"} {
		failed = append(failed, f.runCard(task.Settings{}, 1, errorLine))
	}
	f.cloneCard(f.runCard(task.Settings{}, 0, ""), 99_999)

	board := f.send("GET /", "").
		want(200, "<title>(3) ", "blocked 3<", "done 100,000<", "no disk", "no route", "no token")
	cards := board.findAll(` id="card-([^"]+)"`)
	if len(cards) != 3+rowsPerPage || !slices.Equal(sorted(cards[:3]), sorted(failed)) {
		t.Errorf("the board shows %v, want %v and a page of done cards", cards, failed)
	}
	f.send("GET /attention", "").want(200, failed...)
}

func TestATruncatedSearchSaysSoAndStillFindsBlockedAndFilteredCards(t *testing.T) {
	f := newFixture(t).signIn()
	old := f.runCard(task.Settings{Title: "Export the ledger", Tenant: "north"}, 1, "no disk")
	done := f.runCard(task.Settings{Title: "Export the stock", Tenant: "south"}, 0, "")
	f.cloneCard(f.runCard(task.Settings{Title: "Export the prices"}, 0, ""), store.MaxMatches)

	f.send("GET /?search=export", "").want(200, "done 2,000+<", "newest 2,000 matches", "card-"+old)
	f.send("GET /?search=export&tenant=south", "").wantRows("card", done).want(200, "done 1<")
	f.send("GET /?search=export+ledger", "").wantRows("card", old).want(200, "blocked 1<")
}

func TestATruncatedSearchLeadsToTheArchivedCardsThatItDidNotCount(t *testing.T) {
	f := newFixture(t).signIn()
	archive := func(title string) string {
		id := f.createCard(task.Draft{Settings: task.Settings{Title: title}})
		f.api("POST /tasks/"+id+"/archive", "").want(200)
		return id
	}
	old := archive("Export the photos")
	f.cloneCard(archive("Import the stock"), 2*store.MaxMatches)
	db := must(sql.Open("sqlite3", f.home.Database()))(t)
	defer db.Close()
	// Half of the copies become matches that are on the board.
	const half = `SELECT seq FROM tasks WHERE id GLOB 't_copy*[02468]'`
	must(db.Exec(`UPDATE tasks SET status = 'done' WHERE seq IN (` + half + `)`))(t)
	must(db.Exec(`UPDATE task_search SET words = 'Export' WHERE docid IN (` + half + `)`))(t)

	page := f.send("GET /?search=export", "")
	f.send("GET "+page.linkURL("Search the older archived cards"), "").want(200, "card-"+old)
}
