package e2e

import (
	"cmp"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"andon/internal/search"
)

// landedMigrations has the SHA-256 of every migration. Add a line with each new one, and never change a line:
// a board that has run a migration does not run it again, so an edit would leave two schemas with one number.
var landedMigrations = map[string]string{
	"00001_schema.sql":                      "734a11cebf942cf4c22e90e826fda452368a8016417c253600a539c20b34a791",
	"00002_error_summaries.sql":             "c0fd0b3d3e0730c12ad81b17eda8121f277f9ecb4b32d967ca9824c50521f8b0",
	"00003_subscriptions_and_watchdogs.sql": "388d6b1dcd37c5f30f26884bf8bf4e9519639d7845811bc46fa3200bdb0b13a6",
	"00004_exact_triage.sql":                "5f3f98afd6b75073c9dc8ead887167533ab06132212052555ec49d25446ae04d",
	"00005_removals.sql":                    "de002d4d276445882ed19cf67a4fc7898e328dc7500ee8d3be0092e8625e73db",
	"00006_stuck_runs_and_warnings.sql":     "4595f56cf051fd13a740936d2521f7bf2b12d214d24f446b23d75338e8b7d554",
	"00007_skip_refused_notices.sql":        "9a6a922960e51a53c8bb3d0bce0bc838d62113f1e0fd74b1c321d8a85cf5a8fc",
	"00008_stages_and_landing.sql":          "80a756c3839e033cf42cd5a9111e34dd598be7e6f7d3ad02cca790f04e6a3e3c",
	"00009_draft_comments.sql":              "8ec364f7638cf76152ba17ad6ff548fc638f0fd1c1ce2603ab45e2eacc63bade",
	"00010_review_reason.sql":               "34e7b6e5315adae1ede889dbe71d1250777b9f8a6c131b82d37aacbe6a84729a",
	"00011_conversations_and_cost.sql":      "ae8e70074587457489b63b70d0a0d61c79dee6d4b6319eea8c9e1e5e6872fd4e",
	"00012_run_costs.sql":                   "65c7ffcd676488130e3215aa67c63179fd43630ccf5bab6f159cbbf169daa816",
	"00013_steps.sql":                       "6d30729686f99446829f785cb61201063a1a86ec67d90d66b1500e5c60d9214b",
	"00014_schedule_history.sql":            "2d11a44fe5a13669be653dbcd2c73111f81f14ef9f9798a758710cddd71886c2",
	"00015_hooks_and_triggers.sql":          "3d9865e8bb7e52ae3468d6342998b629848c3dd22981a4d6fcb2290bc0952a5e",
	"00016_folded_steps.sql":                "02a5a72eff676024583d8d0e0f7609536b2fcddfc130b653bc4609b9e860bda6",
	"00017_search.sql":                      "e8f344a0bd72f436c81895bb2be6e9cfd301c19aedaf49025be42a077e2cdf8e",
	"00018_delivery_history.sql":            "80ee18ef6a61197e1c082e88228571edfb8819141c3089b2e4d3256fe05d68a5",
	"00019_run_history.sql":                 "09a1f005e3720daae3cf66243d1c55641f0f5a6afc1857327e0f758efb08d561",
	"00020_delivery_tally.sql":              "38f0da036ad9c070e255f5f7b5f94b9a7c08b51aa7e12b84c5c692b810e4ed13",
	"00021_open_notices.sql":                "de365fd4cf0a16c5bd4a0ad6fb36d8642346ed46c2b34b8886401a706de33e30",
	"00022_people_and_invitations.sql":      "ef79ebe3842cdc6bdddccf19ffb3a959b4df3dc139636279253a7195faf71974",
	"00023_all_clear_notices.sql":           "01a6346af3c485871b19c4f647835f5455251c1cf359024f4c54aef57d148d9e",
	"00024_guide.sql":                       "170cab623194ef72d040d40210fc4614cb729f361e87b9e66b6b4231bdffdd36",
	"00025_who_gave_access.sql":             "5b2d3ea8c148bff1b6e56f212d396c06f4130eda05be01ebb646f404183f64b3",
}

// movedColumns has each "table.column" that a migration moved or changed on purpose, with an SQL expression
// that gives the released value from a row of that table as it is now. For example:
//
//	"calls.error": "status_text || reply_text",
var movedColumns = map[string]string{
	"subscriptions.old_secret": "ifnull(old_secrets ->> '$[0].secret', '')",
	"subscriptions.rotated_at": "old_secrets ->> '$[0].rotated_at'",
	"tasks.cause":              releasedCause(),
	"incidents.cause":          releasedCause(),
}

// trimmedColumns has each "table.column" from which a migration deleted a part on purpose, with an SQL expression
// that gives the rest, both of the released value and of the value as it is now.
var trimmedColumns = map[string]string{
	"receipts.result": `iif(result ->> 'Marker' ISNULL OR result ->> 'Streams' ISNULL, result,
		json_remove(result, '$.URL', '$.ReadyURL', '$.Headers', '$.Secret', '$.OldSecret', '$.WrittenAt'))`,
}

// splitCauses has pairs of a recorded cause and the private one that its card has now. The cards are one that was
// imported blocked, one that was created blocked, and a question.
var splitCauses = []string{
	"fa35373635fc", "000000000002",
	"9c2818979c6c", "000000000008",
	"d832d04aa939", "00000000000e",
}

// releasedCause returns an SQL expression that undoes [splitCauses].
func releasedCause() string {
	expression := "cause"
	for pair := range slices.Chunk(splitCauses, 2) {
		expression = fmt.Sprintf("replace(%s, '%s', '%s')", expression, pair[1], pair[0])
	}
	return expression
}

func TestUpgradeMigrationsAreNeverEdited(t *testing.T) {
	const folder = "../../store/migrations"
	for name, want := range landedMigrations {
		content := must(os.ReadFile(filepath.Join(folder, name)))(t)
		if fmt.Sprintf("%x", sha256.Sum256(content)) != want {
			t.Errorf("%s has been edited: put it back, and write a new migration", name)
		}
	}
	for _, path := range must(filepath.Glob(folder + "/*.sql"))(t) {
		name := filepath.Base(path)
		if landedMigrations[name] == "" {
			t.Errorf(`add %q: "%x" to landedMigrations`, name, sha256.Sum256(must(os.ReadFile(path))(t)))
		}
	}
}

func TestUpgradeKeepsEveryStoredValue(t *testing.T) {
	forEachFormat(t, func(t *testing.T, b *releasedBoard) {
		released := b.loadDatabase("released.db")
		b.upgrade()
		for _, table := range tablesOf(t, released) {
			if table == "task_search" {
				wantCardsIndexedAgain(t, released, b.db)
				continue
			}
			for _, column := range columnsOf(t, released, table) {
				wantColumnKept(t, released, b.db, table, column)
			}
		}
		b.wantRows("PRAGMA integrity_check", "ok")
		b.wantRows(`SELECT "table" FROM pragma_foreign_key_check`)
	})
}

// The API does not show these columns, and two that are mixed up in both reading and writing look unchanged.
// So each step changes one of them, and checks which column has taken the change.
func TestUpgradeKeepsTheMeaningOfHiddenColumns(t *testing.T) {
	forEachFormat(t, func(_ *testing.T, b *releasedBoard) {
		b.upgrade()
		b.andon("profiles", "resume", "quota")
		b.wantRows(`SELECT concat_ws(' ', round, holds) FROM guards WHERE profile = 'quota'`, "3 0")

		b.andon("subscription", "rotate-secret", "billing")
		b.wantRows(`SELECT old_secrets ->> '$[0].secret' FROM subscriptions WHERE name = 'billing'`,
			b.names.SigningSecrets[1])

		b.andon("subscription", "pause", "striking")
		b.andon("subscription", "seek", "striking", "--after", "0")
		b.wantRows(`SELECT concat_ws(' ', generation, calls, pinned_through) FROM subscriptions
			WHERE name = 'striking'`, "1 2 0")

		b.keepers["Still working"].worker("create", "--title", "Another card")
		b.wantRows(`SELECT concat_ws(' ', made, round) FROM runs
			WHERE id = (SELECT open_run FROM tasks WHERE title = 'Still working')`, "2 0")
	})
}

// wantColumnKept checks that a column has a real value in the recording, and that each row still has its value.
func wantColumnKept(t *testing.T, released, upgraded *sql.DB, table, column string) {
	t.Helper()
	filled := fmt.Sprintf("SELECT 1 FROM %s WHERE %s NOT IN (0, '', 'null', '[]', '{}')", table, column)
	if len(selectTexts(t, released, filled)) == 0 {
		t.Errorf("the recording has no value in %s.%s, so nothing protects that column", table, column)
	}

	keys := selectTexts(t, released, "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", table)
	if len(keys) == 0 {
		keys = []string{"rowid"}
	}
	query := func(moved map[string]string) string {
		row := "''"
		for _, name := range append(slices.Clone(keys), column) {
			expression, isMoved := moved[table+"."+name]
			if !isMoved {
				expression = cmp.Or(trimmedColumns[table+"."+name], name)
			}
			row += fmt.Sprintf(" || ' %s=' || quote(%s)", name, expression)
		}
		return "SELECT " + row + " FROM " + table
	}
	kept := selectTexts(t, upgraded, query(movedColumns))
	for _, row := range selectTexts(t, released, query(nil)) {
		if !slices.Contains(kept, row) {
			t.Errorf("%s no longer has a row with%.300s", table, row)
			return
		}
	}
}

// wantCardsIndexedAgain checks that the index has each card's released text, in the form that is now searched.
func wantCardsIndexedAgain(t *testing.T, released, upgraded *sql.DB) {
	t.Helper()
	const query = `SELECT docid || ' ' || words FROM task_search`
	indexed := selectTexts(t, upgraded, query)
	for _, row := range selectTexts(t, released, query) {
		isKept := func(text string) bool { return slices.Equal(strings.Fields(text), strings.Fields(search.Text(row))) }
		if !slices.ContainsFunc(indexed, isKept) {
			t.Errorf("the index no longer has %.300s", row)
		}
	}
}

// tablesOf leaves out SQLite's own tables and those behind the search index, which may be rebuilt.
func tablesOf(t testing.TB, db *sql.DB) []string {
	t.Helper()
	return selectTexts(t, db, `SELECT name FROM pragma_table_list
		WHERE type IN ('table', 'virtual') AND name NOT LIKE 'sqlite%' ORDER BY name`)
}

func columnsOf(t testing.TB, db *sql.DB, table string) []string {
	t.Helper()
	return selectTexts(t, db, "SELECT name FROM pragma_table_info(?)", table)
}

// selectTexts runs a query that gives one column.
func selectTexts(t testing.TB, db *sql.DB, query string, args ...any) []string {
	t.Helper()
	rows, err := db.Query(query, args...)
	if err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	defer rows.Close()
	var texts []string
	for rows.Next() {
		var text string
		noError(t, rows.Scan(&text))
		texts = append(texts, text)
	}
	noError(t, rows.Err())
	return texts
}

func (b *releasedBoard) wantRows(query string, want ...string) {
	b.t.Helper()
	got := selectTexts(b.t, b.db, query)
	if !slices.Equal(got, want) {
		b.t.Errorf("%s\ngives %q, want %q", query, got, want)
	}
}

// storedValues returns the values of every "table.column".
func (b *releasedBoard) storedValues() map[string][]string {
	b.t.Helper()
	values := map[string][]string{}
	for _, table := range tablesOf(b.t, b.db) {
		for _, column := range columnsOf(b.t, b.db, table) {
			values[table+"."+column] = selectTexts(b.t, b.db, fmt.Sprintf("SELECT quote(%q) FROM %s", column, table))
		}
	}
	return values
}

// wantCountsRight compares the counts that the store keeps with the rows that they count.
func (b *releasedBoard) wantCountsRight() {
	b.t.Helper()
	for kept, counted := range map[string]string{
		`SELECT concat_ws(' ', status, assignee, n) FROM task_counts WHERE n != 0`: `
			SELECT concat_ws(' ', status, assignee, count(*)) FROM tasks GROUP BY status, assignee`,
		`SELECT concat_ws(' ', cause, status, n) FROM incidents`: `
			SELECT concat_ws(' ', cause, status, count(*)) FROM tasks WHERE cause != '' GROUP BY cause, status`,
		`SELECT concat_ws(' ', profile, outcome, sum(n)) FROM run_counts WHERE grain = 3600000
			GROUP BY profile, outcome`: `
			SELECT concat_ws(' ', profile, outcome, count(*)) FROM runs WHERE outcome != '' GROUP BY profile, outcome`,
	} {
		b.wantRows(kept+" ORDER BY 1", selectTexts(b.t, b.db, counted+" ORDER BY 1")...)
	}
}
