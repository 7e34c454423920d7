package main

import (
	"fmt"
	"runtime"
	"strings"
	"time"

	"andon/internal/text"
)

// printHeader starts the Markdown table of results, in the form that docs/performance.md has.
func printHeader() {
	fmt.Printf("%s, %s/%s, %d cores\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Println("| Work | Measured | Baseline | Ratio | Target | |")
	fmt.Println("|---|---|---|---|---|---|")
}

// comparison is a row of the table that compares a measurement with a baseline.
type comparison struct {
	work     string
	measured string
	baseline string
	ratio    float64
	// atLeast or atMost is the target for the ratio. If both are zero, the row has no target.
	atLeast float64
	atMost  float64
}

func (b *bench) report(c comparison) {
	target := ""
	met := true
	switch {
	case c.atLeast > 0:
		target = fmt.Sprintf("≥ %g×", c.atLeast)
		met = c.ratio >= c.atLeast
	case c.atMost > 0:
		target = fmt.Sprintf("≤ %g×", c.atMost)
		met = c.ratio <= c.atMost
	}
	b.printRow(met, c.work, c.measured, c.baseline, fmt.Sprintf("%.2f×", c.ratio), target)
}

// reportAbsolute prints a row that has no baseline, and whose target is an upper limit on the measurement itself.
func (b *bench) reportAbsolute(work string, measured, atMost float64, unit string) {
	value := fmt.Sprintf("%.0f %s", measured, unit)
	target := fmt.Sprintf("≤ %g %s", atMost, unit)
	b.printRow(measured <= atMost, work, value, "", "", target)
}

// printRow prints a row of the table, and counts it if it missed its target.
func (b *bench) printRow(targetMet bool, cells ...string) {
	remark := ""
	if !targetMet {
		remark = "**missed**"
		b.missedTargets++
	}
	fmt.Printf("| %s | %s |\n", strings.Join(cells, " | "), remark)
}

// formatRate formats n operations in the time d as a rate per second.
func formatRate(n int, d time.Duration) string {
	return text.Number(int(float64(n)/d.Seconds())) + "/s"
}

func formatMillis(d time.Duration) string {
	return fmt.Sprintf("%.2f ms", d.Seconds()*1000)
}

func ratio(a, b time.Duration) float64 {
	return float64(a) / float64(b)
}
