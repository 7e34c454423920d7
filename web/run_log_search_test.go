package web

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestALogKeepsItsColoursAndNoOtherEscape(t *testing.T) {
	f := newFixture(t).signIn()
	const log = "\x1b[1;32m<ok>\x1b[0m \x1b]8;;http://example.test\x07link\x1b[2K\n\x1b[34mno dial\n"
	run := f.failWithLog(log, "no dial")
	f.send(fmt.Sprint("GET /runs/", run.ID), "").want(200,
		"<pre><span class=\"ansi-green ansi-bold\">&lt;ok&gt;</span> link\n<mark id=\"error\">no dial\n</mark></pre>",
	).wantNone("\x1b", "example.test")
}

func TestASearchCoversTheWholeLogAPageAtATime(t *testing.T) {
	f := newFixture(t).signIn()
	filler := strings.Repeat("a line of a long stack trace\n", 4000)
	run := f.failWithLog("start\n"+strings.Repeat("a <Needle>\n", 52)+filler, "")
	page := fmt.Sprint("GET /runs/", run.ID)
	f.send(page, "").want(200).wantNone("Needle")

	first := f.send(page+"?search=%3Cneedle", "").
		want(200, "52 lines have", "matches 1 to 50", `a <mark class="found">&lt;Needle</mark>&gt;`)
	follow := func(url string) response { return f.send("GET "+strings.Split(url, "#")[0], "") }
	second := follow(first.linkURL("Later matches")).wantRows("line", "52", "53", "54", "55").wantNone("Later matches")
	around := follow(second.linkURL("53")).want(200, "Lines 1 to 200 of 4,053")
	follow(around.linkURL("Back to the matches")).want(200, "matches 51 to 52")
	later := follow(around.linkURL("Later lines")).want(200, "Lines 201 to 400")
	follow(later.linkURL("Earlier lines")).want(200, "Lines 1 to 200")

	f.send(page+"?search=absent", "").want(200, "No line has “absent”")
	f.send(page+"?line=9999", "").want(200, "The log has only 4,053 lines")
	f.send(page+"?line=x", "").want(422, "whole number")
}

func TestAnAgentsLogIsSearchedToo(t *testing.T) {
	f := newAgentFixture(t, "")
	card, run := f.startAgent("Work")
	f.appendToLog(run, sampleConversation)
	action := f.send("GET "+card, "").findFirst(`id="log-search"[^>]* action="(.*?)#`)
	page := f.send("GET "+action+"?search=LOOKED", "").want(200, "1 line has", "newer lines").wantNone("<script>x")
	if got := page.findAll(`class="found">(.*?)<`); !slices.Equal(got, []string{"looked"}) {
		t.Errorf("the search has found %q", got)
	}
}
