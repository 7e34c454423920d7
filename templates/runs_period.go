package templates

import (
	"context"
	"math"
	"slices"
	"time"

	"andon/internal/text"
)

const day = 24 * time.Hour

// periodChoice is a period that the run history offers, up to now.
type periodChoice struct {
	length     time.Duration
	queryValue string
	label      string
}

var periodChoices = []periodChoice{
	{time.Hour, "1h", "Last hour"},
	{day, "1d", "Last day"},
	{7 * day, "7d", "Last 7 days"},
	{30 * day, "30d", "Last 30 days"},
}

// choiceOf also names a length that is not on offer, which an address may have.
func choiceOf(length time.Duration) periodChoice {
	for _, choice := range periodChoices {
		if choice.length == length {
			return choice
		}
	}
	return periodChoice{length, length.String(), "Last " + text.ExactDuration(length)}
}

// choicesWith returns the periods to offer, which include the chosen one.
func choicesWith(length time.Duration) []periodChoice {
	if length == 0 || slices.Contains(periodChoices, choiceOf(length)) {
		return periodChoices
	}
	return append(slices.Clone(periodChoices), choiceOf(length))
}

// choiceCovering returns the length of the shortest period on offer that is at least d long, or else of the longest.
func choiceCovering(d time.Duration) time.Duration {
	for _, choice := range periodChoices {
		if choice.length >= d {
			return choice.length
		}
	}
	return periodChoices[len(periodChoices)-1].length
}

// Period is the time that the figures and the chart of the run history cover.
// It starts and ends where the stored counts do, so that a count is exactly the runs that its link lists.
type Period struct {
	From time.Time
	// Until is zero if the period goes on.
	Until    time.Time
	BarWidth time.Duration
	Bars     int
	// within is the length that was asked for. It is zero if the period has a start of its own.
	within time.Duration
}

// barWidthFor keeps the bars of a period wide enough to press.
func barWidthFor(length time.Duration) time.Duration {
	const maxBars = 36
	for _, width := range []time.Duration{
		time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 30 * time.Minute,
		time.Hour, 3 * time.Hour, 6 * time.Hour, day, 7 * day, 30 * day,
	} {
		if length <= maxBars*width {
			return width
		}
	}
	return 365 * day
}

// periodWithin returns a period that goes back at least some length. Its bars start at round times in now's zone,
// as far as counts of whole hours allow.
func periodWithin(length time.Duration, now time.Time) Period {
	width := barWidthFor(length)
	_, seconds := now.Zone()
	// Rounding down puts the start of a day's bar just after midnight, on the date that its label gives.
	offset := time.Duration(math.Floor(float64(seconds)/3600)) * time.Hour
	from := now.Add(offset - length).Truncate(width).Add(-offset)
	return Period{From: from, BarWidth: width, Bars: int(now.Sub(from)/width) + 1, within: length}
}

// periodBetween widens an interval to whole minutes, or to whole hours if it is long. A zero until means now.
func periodBetween(from, until, now time.Time) Period {
	end := until
	if until.IsZero() {
		end = now
	}
	if end.Before(from) { // The period has yet to start. A length far below zero would overflow.
		end = from
	}
	p := Period{BarWidth: barWidthFor(end.Sub(from))}
	grain := time.Minute
	if p.BarWidth >= time.Hour {
		grain = time.Hour
	}
	p.From = from.Truncate(grain)
	end = end.Add(grain - 1).Truncate(grain)
	p.Bars = max(1, int((end.Sub(p.From)-1)/p.BarWidth)+1)
	if !until.IsZero() {
		p.Until = end
	}
	return p
}

// endOfBar returns where the bar that starts at a time ends. The period may cut its last bar short.
func (p Period) endOfBar(from time.Time) time.Time {
	if end := from.Add(p.BarWidth); p.Until.IsZero() || end.Before(p.Until) {
		return end
	}
	return p.Until
}

// describe says exactly which time the period covers, as in "Last day, since 3 Jan 10:00".
func (p Period) describe(ctx context.Context) string {
	if p.within == 0 {
		return describeInterval(ctx, p.From, p.Until)
	}
	return choiceOf(p.within).label + ", since " + minuteText(ctx, p.From)
}

// describeInterval formats two times, as in "4 Jan 10:00 – 11:00". One of them may be zero.
func describeInterval(ctx context.Context, from, until time.Time) string {
	switch {
	case from.IsZero():
		return "Until " + minuteText(ctx, until)
	case until.IsZero():
		return "Since " + minuteText(ctx, from)
	case localTime(ctx, from).Format(time.DateOnly) == localTime(ctx, until).Format(time.DateOnly):
		return minuteText(ctx, from) + " – " + localTime(ctx, until).Format("15:04")
	default:
		return minuteText(ctx, from) + " – " + minuteText(ctx, until)
	}
}

// minuteText is like [clockText], without the seconds.
func minuteText(ctx context.Context, t time.Time) string {
	withSeconds := clockText(ctx, t)
	return withSeconds[:len(withSeconds)-len(":05")]
}
