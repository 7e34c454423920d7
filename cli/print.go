package cli

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"andon/internal/text"
	"andon/internal/wire"
)

// print writes a result as JSON if that was asked for, and otherwise for people.
func (a *app) print(result any, forPeople func()) error {
	if !a.json {
		forPeople()
		return nil
	}
	encoder := wire.NewEncoder(a.out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// say writes a line, with whatever escapes other people's text brought into it removed.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.out, text.Plain(fmt.Sprintf(format, args...)))
}

func (a *app) warn(format string, args ...any) {
	fmt.Fprintln(a.errOut, "andon: warning:", text.Plain(fmt.Sprintf(format, args...)))
}

// table aligns rows under a header, if there is one. A cell that names a state gets its colour.
func (a *app) table(header string, rows [][]string) {
	if header != "" {
		rows = append([][]string{strings.Split(header, "\t")}, rows...)
	}
	widths := map[int]int{}
	for _, row := range rows {
		for i := range row {
			row[i] = text.Line(row[i])
			widths[i] = max(widths[i], ansi.StringWidth(row[i]))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(a.paint(cell) + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2))
		}
		fmt.Fprintln(a.out, strings.TrimRight(line.String(), " "))
	}
}

func wantsColour(out *os.File) bool {
	return term.IsTerminal(int(out.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// paint colours the words for states: red for what needs a person, and yellow for what recovers by itself.
func (a *app) paint(word string) string {
	var colour ansi.Color
	switch word {
	case "blocked", "triage", "gave_up", "crashed", "timed_out", "spawn_failed", "protocol_violation", "check_failed", "unauthorized", "halted", "missed", "failing_event", "gone", "critical", "error":
		colour = ansi.Red
	case "stale", "interrupted", "rate_limited", "held", "retrying", "unavailable", "warning":
		colour = ansi.Yellow
	case "done", "completed", "active", "success":
		colour = ansi.Green
	case "running", "review", "review_requested":
		colour = ansi.Blue
	}
	if !a.colour || colour == nil {
		return word
	}
	return ansi.Style{}.ForegroundColor(colour).Styled(word)
}

func relative(t wire.Unix) string {
	return text.Relative(t.Time(), time.Now().Truncate(time.Second))
}

func clock(t wire.Unix) string {
	return t.Time().Format(time.DateTime)
}

// orDash fills a cell that has no value.
func orDash[T any](value *T) string {
	if value == nil {
		return "-"
	}
	return fmt.Sprint(*value)
}

func indent(s string) string {
	return "  " + strings.ReplaceAll(strings.TrimRight(text.Plain(s), "\n"), "\n", "\n  ")
}

// sheet is a column of names beside their values.
type sheet [][]string

// add leaves out a name that has no value.
func (s *sheet) add(name, value string) {
	if value != "" {
		*s = append(*s, []string{name, value})
	}
}

// printList prints a list as a table, or says that it is empty.
func printList[T any](a *app, items []T, ifEmpty, header string, row func(T) []string) error {
	return a.print(items, func() {
		if len(items) == 0 {
			a.say("%s", ifEmpty)
		} else {
			a.table(header, wire.List(items, row))
		}
	})
}
