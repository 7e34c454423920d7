package templates

import (
	"context"
	"time"
)

type zoneKey struct{}

// WithZone returns a context in which pages show clock times in a time zone.
func WithZone(ctx context.Context, zone *time.Location) context.Context {
	return context.WithValue(ctx, zoneKey{}, zone)
}

// Zone returns the time zone of the person who reads a page, or the server's if that is unknown.
func Zone(ctx context.Context) *time.Location {
	if zone, known := ctx.Value(zoneKey{}).(*time.Location); known {
		return zone
	}
	return time.Local
}

func localTime(ctx context.Context, t time.Time) time.Time {
	return t.In(Zone(ctx))
}

// clockText formats a time as in "4 Jan 10:42:07". It adds the year only if that is not the current one.
func clockText(ctx context.Context, t time.Time) string {
	t = localTime(ctx, t)
	if t.Year() != localTime(ctx, time.Now()).Year() {
		return t.Format("2 Jan 2006 15:04:05")
	}
	return t.Format("2 Jan 15:04:05")
}

// fullTime formats a time with its day of the week and its zone.
func fullTime(ctx context.Context, t time.Time) string {
	return localTime(ctx, t).Format("Mon 2 Jan 2006 15:04:05 MST")
}
