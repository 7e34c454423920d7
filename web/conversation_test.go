package web

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"andon/internal/task"
)

const sampleConversation = `[conversation c1]
│ I **looked** <script>x</script> ![a](http://example.test/a.png) [b](javascript:x)
→ Bash echo <i>
    failed: **no**
a **warning**
`

func TestAnAgentsLogIsAConversationInWhichTextStaysText(t *testing.T) {
	f := newAgentFixture(t, "")
	page, run := f.startAgent("Work")
	f.appendToLog(run, sampleConversation)
	runPage := fmt.Sprint("/runs/", run.ID)
	for _, path := range []string{page, runPage, runPage + "/tail"} {
		f.send("GET "+path, "").want(200,
			`note soft">Conversation c1<`, "<strong>looked</strong> &lt;script&gt;", `class="call failed"`,
			"<code>echo &lt;i&gt;</code>", "<pre>failed: **no**\n</pre>", "<pre>a **warning**\n</pre>",
			"</a> [b](javascript:x)</p>",
		).wantNone("<script>x", `src="http`, `="javascript:`)
	}
	f.send("GET "+runPage+"/log", "").want(200, sampleConversation)
}

func TestAScriptsLogIsNeverAConversation(t *testing.T) {
	f := newFixture(t).signIn()
	run := f.failWithLog("│ **a**\n→ b\n[c d]\n", "")
	f.send(fmt.Sprint("GET /runs/", run.ID), "").want(200, "<pre>│ **a**\n→ b\n[c d]\n</pre>")
}

func TestAFoldKeepsItsIDWhenTheStartOfTheLogIsNoLongerShown(t *testing.T) {
	f := newAgentFixture(t, "")
	_, run := f.startAgent("Work")
	filler := strings.Repeat("\x1b[31m10%\r20%\r\n", maxLogBytes/20)
	foldIDs := func() []string {
		return f.send(fmt.Sprint("GET /runs/", run.ID, "/tail"), "").findAll(`<details id="(.*?)"`)
	}
	log := "→ Bash same\n" + filler + "→ Bash same\n"
	f.appendToLog(run, log)
	before := foldIDs()
	f.appendToLog(run, filler)
	if after := foldIDs(); len(before) != 2 || !slices.Equal(after, before[1:]) {
		t.Errorf("the folds were %q, and are %q", before, after)
	}
}

func TestAMessageThatAnErrorQuotesIsMarked(t *testing.T) {
	f := newAgentFixture(t, "")
	_, run := f.startAgent("Work")
	f.appendToLog(run, "→ Read a\n│ I give up\n")
	f.applyToRun(run, task.Close(task.Exit{Ending: task.Exited, Code: new(1), ErrorLine: "I give up"}))
	f.send(fmt.Sprint("GET /runs/", run.ID), "").want(200, `<mark id="error">I give up`)
}
