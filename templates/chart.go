package templates

import (
	"fmt"
	"time"

	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
)

// Period is a stretch of time that the run history can be cut to.
type Period struct {
	Length, BarWidth time.Duration
	value, name      string
}

const day = 24 * time.Hour

var periods = []Period{
	{time.Hour, time.Minute, "1h", "Last hour"},
	{day, 30 * time.Minute, "1d", "Last day"},
	{7 * day, 3 * time.Hour, "7d", "Last 7 days"},
	{30 * day, 12 * time.Hour, "30d", "Last 30 days"},
}

// PeriodOf returns the shortest period that holds a length of time, or else the longest.
func PeriodOf(d time.Duration) Period {
	for _, p := range periods {
		if p.Length >= d {
			return p
		}
	}
	return periods[len(periods)-1]
}

// Chart is the outcomes of runs over a period.
type Chart struct {
	Period
	Bars []store.Bar
}

// bands groups outcomes by their colour, from the foot of a bar to its top.
var bands = []look{
	{"red", "■", "failed"}, {"amber", "↻", "cut short"}, {"grey", "○", "stopped or asked"}, {"blue", "◆", "for review"}, {"green", "✓", "completed"},
}

func inBand(band look, bars ...store.Bar) (n int) {
	for _, bar := range bars {
		for outcome, runs := range bar.Runs {
			if runLook(task.Run{Outcome: outcome}).colour == band.colour {
				n += runs
			}
		}
	}
	return n
}

func height(bar store.Bar) (n int) {
	for _, runs := range bar.Runs {
		n += runs
	}
	return n
}

func (c Chart) peak() (n int) {
	for _, bar := range c.Bars {
		n = max(n, height(bar))
	}
	return n
}

// block is one band of one bar, in hundredths of the chart's height from its top.
type block struct {
	colour      string
	top, height float64
}

// blocks keeps each band tall enough to see: one failure among thousands is what a person looks for.
func blocks(bar store.Bar, peak int) (stack []block) {
	const least = 3
	top := 100.0
	for _, band := range bands {
		if n := inBand(band, bar); n > 0 {
			h := max(least, float64(100-least*len(bands))*float64(n)/float64(peak))
			top -= h
			stack = append(stack, block{band.colour, top, h})
		}
	}
	return stack
}

func barWords(bar store.Bar) string {
	words := bar.From.Format("2 Jan 15:04 MST")
	for _, outcome := range task.Outcomes {
		if n := bar.Runs[outcome]; n > 0 {
			words += fmt.Sprintf("\n%s %s", text.Number(n), outcome.Label())
		}
	}
	return words
}
