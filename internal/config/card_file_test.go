package config

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"andon/internal/task"
)

const pipelineFile = `title: Orders ETL
assignee: shell
workspace: dir:data
parents: [T_0000000A]
triage: yes
steps:
  extract: {body: ./extract > orders.csv, max_runtime: 5m}
  Prices:
    body: |
      ./prices orders.csv
      echo done
    after: extract
    priority: 0
`

func TestCardFileIsReadTheSameAsEditorsSaveIt(t *testing.T) {
	for name, file := range map[string]string{
		"plain":    pipelineFile,
		"Windows":  "\uFEFF" + strings.ReplaceAll(pipelineFile, "\n", "\r\n"),
		"capitals": strings.NewReplacer("steps:", "Steps:", "after:", "AFTER:").Replace(pipelineFile),
	} {
		d, err := ParseCardFile([]byte(file), "/srv")
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		extract, prices := d.Steps[0], d.Steps[1]
		got := fmt.Sprintln(d.Title, d.Workspace, d.Parents, d.Status, extract.MaxRuntime == 5*time.Minute,
			prices.Name, prices.After, prices.Given, prices.Body)
		const want = "Orders ETL dir:/srv/data [t_0000000a] triage true Prices [extract] [body priority] " +
			"./prices orders.csv\necho done\n\n"
		if got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestBadCardFileIsRefusedWithItsLineAndCause(t *testing.T) {
	for file, want := range map[string]string{
		"":                               "the file is empty",
		"```yaml\ntitle: A\n```":         "remove the lines of ```",
		"title:\u00a0A\nassignee: shell": "no-break spaces",
		"title: A\nstep: {a: }":          `line 2: unknown key "step"`,
		"title: A\nsteps: {}":            "line 2: steps is empty",
		"steps:\n  a:\n    body: x\n    after: [b]":        `line 4: step a comes after "b", but there is no such step`,
		"steps:\n  a: {after: b}\n  b: {after: a}":         "line 3: the steps form a cycle",
		"steps:\n  a: {}\n  A: {}":                         `line 3: "A" is set twice`,
		"steps:\n  - name: a\n  - name: a":                 "line 3: two steps are named a",
		"title: x\nsteps:":                                 "line 2: steps is empty",
		"steps:\n  - body: x":                              `line 2: the step's name "" is not a name`,
		"steps:\n  a: {}\n  b c: {}":                       `line 3: the step's name "b c" is not a name`,
		"steps:\n  a:\n    steps: {b: {}}":                 "line 3: steps.a.steps: steps do not nest",
		"steps:\n  a:\n    body: x\n    max_retries: many": "line 4: steps.a.max_retries",
		"steps:\n  a: echo hello":                          "line 2: steps.a must be a mapping",
		"plan: true\nsteps: {a: {}}":                       "a card that has steps needs no plan",
		"steps:\n" + manySteps(task.MaxSteps+1):            "line 1002: steps has more than 1000 steps",

		"steps:\n  a: {}\n  b: {max_cost_usd: 1}": "line 3: step b: max_cost_usd applies to all steps together",
	} {
		if _, err := ParseCardFile([]byte(file), ""); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.60q gives %v, want %q", file, err, want)
		}
	}
}

func manySteps(n int) string {
	var steps strings.Builder
	for i := range n {
		fmt.Fprintf(&steps, "  s%d: {body: x}\n", i)
	}
	return steps.String()
}

func TestPlanFileMayHaveOnlyItsSteps(t *testing.T) {
	for file, wantSummary := range map[string]string{
		"a: {body: x}\nb: {body: y, after: [a]}":                        "",
		"- {name: a, body: x}\n- {name: b, body: y, after: [a]}":        "",
		`{"summary": "Two", "steps": {"a": {}, "b": {"after": ["a"]}}}`: "Two",
	} {
		summary, steps, err := ParsePlanFile([]byte(file))
		if err != nil || summary != wantSummary || len(steps) != 2 || steps[1].After[0] != "a" {
			t.Errorf("%q gives %q, %+v, %v", file, summary, steps, err)
		}
	}
}

func FuzzCardFile(f *testing.F) {
	f.Add(pipelineFile)
	f.Add("steps: &s\n  a: *s\n  <<: *s")
	f.Fuzz(func(t *testing.T, file string) {
		draft, err := ParseCardFile([]byte(file), "/srv")
		draft.Title = "Any"
		if err == nil && draft.Check() != nil {
			t.Errorf("the file is accepted, but its card is not: %v", draft.Check())
		}
	})
}
