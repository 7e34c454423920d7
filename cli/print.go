package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"andon/internal/text"
	"andon/internal/wire"
)

// printResult writes a command's result as JSON if --json is set, and calls printText otherwise.
func (a *app) printResult(result any, printText func()) error {
	if !a.json {
		printText()
		return nil
	}
	encoder := wire.NewEncoder(a.out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// printJSONLine writes a value as one line of JSON, for commands that print several values over time.
func (a *app) printJSONLine(value any) error {
	return wire.NewEncoder(a.out).Encode(value)
}

// printLine formats and writes a line. It strips terminal escape sequences, as the text may come from other people.
func (a *app) printLine(format string, args ...any) {
	fmt.Fprintln(a.out, text.Plain(fmt.Sprintf(format, args...)))
}

func (a *app) warn(format string, args ...any) {
	fmt.Fprintln(a.errOut, "andon: warning:", text.Plain(fmt.Sprintf(format, args...)))
}

// printTable prints rows in aligned columns. A cell that names a state is coloured.
func (a *app) printTable(rows [][]string) {
	const columnGap = 2
	widths := map[int]int{}
	for _, row := range rows {
		for i := range row {
			row[i] = text.SingleLine(row[i])
			widths[i] = max(widths[i], ansi.StringWidth(row[i]))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(a.colourState(cell))
			line.WriteString(strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+columnGap))
		}
		fmt.Fprintln(a.out, strings.TrimRight(line.String(), " "))
	}
}

// fieldTable is a table of two columns: the names of fields, and their values.
type fieldTable [][]string

// add appends a field, unless its value is empty.
func (t *fieldTable) add(name, value string) {
	if value != "" {
		*t = append(*t, []string{name, value})
	}
}

// listTable describes a table that has one row for each item of a list.
type listTable[T any] struct {
	header []string
	row    func(T) []string
	// ifEmpty is printed instead of the table when there are no items.
	ifEmpty string
}

func (t listTable[T]) print(a *app, items []T) {
	if len(items) == 0 {
		a.printLine("%s", t.ifEmpty)
		return
	}
	rows := [][]string{slices.Clone(t.header)}
	for _, item := range items {
		rows = append(rows, t.row(item))
	}
	a.printTable(rows)
}

// printList prints a list that is a command's whole result, as JSON or as a table.
func printList[T any](a *app, items []T, table listTable[T]) error {
	return a.printResult(items, func() { table.print(a, items) })
}
