package templates

import (
	"context"
	"fmt"
	"slices"
	"time"

	"andon/internal/fault"
	"andon/internal/stream"
	"andon/internal/text"
	"andon/store"
)

// DeliveryPeriod is a time range that a subscription's chart can show.
type DeliveryPeriod struct {
	BarWidth time.Duration
	Bars     int

	queryValue string
	label      string
	// timeLayout formats the times on the axis.
	timeLayout string
}

var deliveryPeriods = []DeliveryPeriod{
	{time.Minute, 60, "1h", "Hour", "15:04"},
	{30 * time.Minute, 48, "1d", "Day", "Mon 15:04"},
	{3 * time.Hour, 56, "7d", "7 days", "2 Jan 15:04"},
	{12 * time.Hour, 60, "30d", "30 days", "2 Jan"},
}

// ParseDeliveryPeriod reads the parameter "within". Without it, the period is a day, or an hour for a new subscription.
func ParseDeliveryPeriod(value string, createdAt time.Time) (DeliveryPeriod, error) {
	if value == "" && time.Since(createdAt) < time.Hour {
		return deliveryPeriods[0], nil
	}
	if value == "" {
		return deliveryPeriods[1], nil
	}
	i := slices.IndexFunc(deliveryPeriods, func(p DeliveryPeriod) bool { return p.queryValue == value })
	if i < 0 {
		return DeliveryPeriod{}, fault.Field("within", "within must be 1h, 1d, 7d or 30d, not %s", text.Quote(value))
	}
	return deliveryPeriods[i], nil
}

// DeliveryChart is what a subscription has done over a period.
type DeliveryChart struct {
	Period DeliveryPeriod
	store.DeliveryHistory
}

// deliverySeries is one row of a [DeliveryChart]. Each has its own scale, because each has its own unit.
type deliverySeries struct {
	id, colour, symbol string
	value              func(stream.Interval) int
	describe           func(n int) string
	// isLevel is true if the values do not add up, so that the row is summed up by its peak.
	isLevel bool
}

func deliverySeriesOf(s stream.Status) []deliverySeries {
	unit, done, failure := "event", " delivered", "failed call"
	if s.IsTrigger {
		unit, done, failure = "card", " created", "failure"
	}
	return []deliverySeries{
		{
			id: "delivered", colour: green, symbol: "✓",
			value:    func(i stream.Interval) int { return i.Delivered },
			describe: func(n int) string { return text.Count(n, unit) + done },
		},
		{
			id: "failed", colour: red, symbol: "■",
			value:    func(i stream.Interval) int { return i.Failed },
			describe: func(n int) string { return text.Count(n, failure) },
		},
		{
			id: "backlog", colour: amber, symbol: "◔", isLevel: true,
			value:    func(i stream.Interval) int { return i.Backlog },
			describe: describePeakBacklog,
		},
	}
}

func describePeakBacklog(n int) string {
	switch {
	case n == 0:
		return "No backlog"
	case n >= stream.MaxLag:
		return "Backlog of " + text.Number(stream.MaxLag) + " or more"
	default:
		return "Backlog of up to " + text.Count(n, "event")
	}
}

// peakAndSummary returns the height of a series' tallest bar, and the words that sum the series up.
func (c DeliveryChart) peakAndSummary(series deliverySeries) (peak int, summary string) {
	total := 0
	for _, interval := range c.Intervals {
		peak = max(peak, series.value(interval))
		total += series.value(interval)
	}
	if series.isLevel {
		return peak, series.describe(peak)
	}
	return peak, series.describe(total)
}

// deliveryBarHeight is a percentage. It has a minimum, so that one failure beside thousands is still visible.
func deliveryBarHeight(value, peak int) int {
	return max(6, 100*value/peak)
}

func (c DeliveryChart) tooltip(ctx context.Context, series deliverySeries, interval stream.Interval) string {
	from := localTime(ctx, interval.From)
	return fmt.Sprintf("%s to %s\n%s", from.Format("2 Jan 15:04"), from.Add(c.Period.BarWidth).Format("15:04 MST"),
		series.describe(series.value(interval)))
}

func (c DeliveryChart) axisLabel(ctx context.Context, bar int) string {
	return localTime(ctx, c.Intervals[bar].From).Format(c.Period.timeLayout)
}
