package web

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"andon/internal/task"
	"andon/internal/wire"
	"andon/templates"
)

// countedLinks matches each link of the summary that starts with a count, and each bar with its tooltip.
var countedLinks = regexp.MustCompile(`(?s)<a [^>]*href="(/runs\?[^"]*)"[^>]*>(.*?)</a>`)

func TestEveryCountOfTheSummaryLeadsToThatManyRows(t *testing.T) {
	f := newFixture(t).signIn()
	for _, line := range []string{"no disk", "no disk", "no route"} {
		f.runCard(task.Settings{}, 1, line)
	}
	f.runCard(task.Settings{Assignee: "other"}, 1, "no disk")
	f.runCard(task.Settings{}, 0, "fine")
	byHand := task.ID(f.createCard(task.Draft{}))
	must(f.store.Tasks.Apply(t.Context(), byHand, "admin", task.Complete(task.Handoff{}, false)))(t)
	f.startRun(task.Settings{})

	tags, counts := regexp.MustCompile(`<[^>]*>`), regexp.MustCompile(`(?:^|[\n,■▶✓]) ?(\d+) +[a-z]`)
	for _, query := range []string{
		"", "within=30d", "within=90m&profile=shell", "outcome=crashed", "outcome=failed&within=1d",
		fmt.Sprint("from=", time.Now().Unix()-4000), fmt.Sprint("until=", time.Now().Unix()+100),
	} {
		summary := f.send("GET /runs?"+query, "").findFirst(`(?s)id="summary"(.*?)<details`)
		if causes := f.send("GET /runs?"+query, "").findAll(`(?s)id="causes"(.*?)</section>`); causes != nil {
			summary += causes[0]
		}
		links := countedLinks.FindAllStringSubmatch(summary, -1)
		if len(links) < 2 {
			t.Errorf("?%s has %d links", query, len(links))
		}
		for _, link := range links {
			want := 0
			for _, count := range counts.FindAllStringSubmatch(tags.ReplaceAllString(link[2], ""), -1) {
				want += must(strconv.Atoi(count[1]))(t)
			}
			if rows := f.send("GET "+link[1], "").want(200).findAll(`<tr[^>]* id="(\w+)-`); len(rows) != want {
				t.Errorf("on ?%s, %s counts %d, and lists %d", query, link[0], want, len(rows))
			}
		}
	}
	f.send("GET /runs", "").want(200, `2</b> <span class="soft">cards done`, `4</b> <span class="soft">runs failed`)
}

func TestACardCountsAsLandedOnceItsWorkIsMergedByAnyone(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	approveAndLand := func(result task.GitResult) task.ID {
		page, run := f.createReview("Round", patchOf("a.py", "x"))
		f.press(page, page+"/review", "verb=approve").want(303)
		f.finishLanding(result)
		return run.TaskID
	}
	wantLanded := func(count string, ids ...string) {
		t.Helper()
		page := f.send("GET /runs", "").want(200, count+" landed")
		f.send("GET "+page.findFirst(`id="figure-landed" href="(.*?)"`), "").wantRows("card", ids...)
	}
	byHand := task.ID(f.createCard(task.Draft{}))
	must(f.store.Tasks.Apply(t.Context(), byHand, "admin", task.Complete(task.Handoff{}, false)))(t)
	merged := approveAndLand(task.GitResult{Outcome: task.Landed, Base: "main", Commit: "abc"})
	pullRequest := task.PullRequest{Pushed: "abc", Number: 12}
	pushed := approveAndLand(task.GitResult{Outcome: task.Pushed, PullRequest: pullRequest})
	wantLanded(`1</b> <span class="soft">card`, string(merged))

	must(f.store.Tasks.Apply(t.Context(), pushed, task.Dispatcher, task.PullRequestMerged(12, "main", "def")))(t)
	f.send("GET /runs", "").want(200, `3</b> <span class="soft">cards done`, `2</b> <span class="soft">cards landed`)

	must(f.store.Tasks.Apply(t.Context(), merged, "admin", task.Reopen))(t)
	wantLanded(`1</b> <span class="soft">card`, string(pushed))
}

func TestALandingWhoseCheckFailedHasTheColourOfItsGroup(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	page, _ := f.createReview("Round", patchOf("a.py", "x"))
	f.press(page, page+"/review", "verb=approve").want(303)
	f.finishLanding(task.GitResult{Outcome: task.CheckFailed, Check: &task.CheckResult{Error: "exit 1"}})
	list := f.send("GET /runs?outcome=failed", "").wantRows("run", "2")
	if colour := list.findFirst(`(?s)id="run-2".*?class="tag (\w+)`); colour != "red" {
		t.Errorf("the run is %s", colour)
	}
}

func TestAPeriodStartsAtARoundTimeOfTheReadersZone(t *testing.T) {
	for zone, want := range map[string]string{
		"America/New_York": "2027-02-01 00:00", "Asia/Tokyo": "2027-02-02 00:00", "Asia/Kolkata": "2027-02-01 00:30",
		"America/St_Johns": "2027-02-01 00:30",
	} {
		location := must(time.LoadLocation(zone))(t)
		now := time.Date(2027, 3, 3, 17, 20, 5, 0, time.UTC).In(location)
		period := templates.RunsQuery{}.Period(now.AddDate(-1, 0, 0), now)
		if got := period.From.Format("2006-01-02 15:04"); got != want || period.Bars != 31 {
			t.Errorf("in %s there are %d bars from %s", zone, period.Bars, got)
		}
	}
}

func TestAPeriodHasFewBarsHoweverFarAwayItIs(t *testing.T) {
	now := time.Date(2027, 3, 3, 17, 20, 5, 0, time.UTC)
	times := []time.Time{{}, time.Unix(1, 0), now, now.Add(time.Hour), time.Unix(99999999999, 0)}
	for i, from := range times {
		for _, until := range append([]time.Time{{}}, times[i+1:]...) {
			period := templates.RunsQuery{From: from, Until: until}.Period(now, now)
			if period.Bars < 1 || period.Bars > 300 {
				t.Errorf("from %s until %s there are %d bars", from, until, period.Bars)
			}
		}
	}
}

func TestAnIntervalIsAFilterThatCanBeRemoved(t *testing.T) {
	f := newFixture(t).signIn()
	f.runCard(task.Settings{}, 1, "no disk")
	hour := int64(3600)
	interval := func(from, until int64) string {
		return fmt.Sprintf("from=%d&until=%d", time.Now().Unix()+from, time.Now().Unix()+until)
	}
	f.send("GET /runs?"+interval(-hour, hour), "").wantRows("run", "1")
	f.send("GET /runs?"+interval(hour, 2*hour), "").wantRows("run")
	earlier := f.send("GET /runs?outcome=failed&within=7d&"+interval(-2*hour, -hour), "").wantRows("run")
	if got := earlier.findFirst(`chosen" href="(.*?)"`); got != "/runs?outcome=failed&within=7d" {
		t.Errorf("removing the interval leads to %s", got)
	}
	f.send("GET "+earlier.linkURL("Look at any time"), "").wantRows("run", "1")

	f.send("GET /runs?from=1&until=99999999999", "").wantRows("run", "1")
	f.send("GET /runs?"+interval(hour, -hour), "").want(422, "must be later than from")
	f.send("GET /runs?from=dawn", "").want(422, "must be a time")
	f.send("GET /runs?show=done&search=x", "").want(422, "only by profile and time")
}

func TestThePageAndTheAPIFindTheSameRuns(t *testing.T) {
	f := newFixture(t).signIn()
	f.runCard(task.Settings{}, 1, "no disk")
	f.runCard(task.Settings{}, 0, "fine")
	card := f.runCard(task.Settings{}, 1, "支付超时")
	f.startRun(task.Settings{})
	for query, want := range map[string][]string{
		"outcome=FAILED": {"3", "1"}, "outcome=running": {"4"}, "outcome=succeeded": {"2"}, "search=disk": {"1"},
		"search=" + url.QueryEscape("支付"): {"3"}, "search=" + card: {"3"}, "search=disk&outcome=succeeded": nil,
		"until=1000": nil,
	} {
		f.send("GET /runs?"+query, "").wantRows("run", want...)
		runs := decode[wire.Page[wire.Run]](f.api("GET /runs?"+query, "").want(200)).Items
		if got := wire.ConvertAll(runs, func(r wire.Run) string { return fmt.Sprint(r.ID) }); !slices.Equal(got, want) {
			t.Errorf("the API gives %v for %s", got, query)
		}
	}
}

func TestAStoppedRunSaysWhoStoppedIt(t *testing.T) {
	f := newFixture(t).signIn()
	run := f.startRun(task.Settings{}).Run
	must(f.store.Tasks.Apply(t.Context(), run.TaskID, "ann", task.Block("wrong input", "")))(t)
	must(f.store.Tasks.Apply(t.Context(), run.TaskID, "bob", task.Archive))(t)
	f.send("GET /runs/1", "").want(200, "Being stopped by ann")
	f.closeRun(run, 143, "")
	for _, path := range []string{"/runs", "/runs/1", "/tasks/" + string(run.TaskID)} {
		f.send("GET "+path, "").want(200, "Stopped by ann")
	}
	f.api("GET /runs/1", "").want(200, `"stopped_by":"ann"`)

	// A worker that had already given its verdict was not stopped.
	claim := f.startRun(task.Settings{})
	f.apiAs(claim.Token, "POST /worker/complete", `{"summary": "Did it"}`).want(200)
	must(f.store.Tasks.Apply(t.Context(), claim.Run.TaskID, "ann", task.Archive))(t)
	f.closeRun(claim.Run, 143, "")
	if page := f.send("GET /runs/2", ""); strings.Contains(page.body, "topped by") {
		t.Error("the run that completed names who stopped it")
	}
}
