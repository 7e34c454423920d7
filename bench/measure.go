package main

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"andon/internal/text"
)

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func median[T cmp.Ordered](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// inTurns measures each side some rounds, one after the other, so that a slow moment
// of the machine falls on all alike. It returns each one's median.
func inTurns(rounds int, sides ...func() time.Duration) []time.Duration {
	times := make([][]time.Duration, len(sides))
	for range rounds {
		for i, side := range sides {
			times[i] = append(times[i], side())
		}
	}
	medians := make([]time.Duration, len(sides))
	for i := range sides {
		medians[i] = median(times[i])
	}
	return medians
}

// spread does n pieces of work on some callers at once.
func spread(callers, n int, work func(i int)) {
	var next atomic.Int64
	var all sync.WaitGroup
	for range callers {
		all.Go(func() {
			for i := int(next.Add(1)); i <= n; i = int(next.Add(1)) {
				work(i)
			}
		})
	}
	all.Wait()
}

func await(what string, holds func() bool) {
	for deadline := time.Now().Add(10 * time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			panic("gave up waiting until " + what)
		}
	}
}

func rate(n int, d time.Duration) string {
	return text.Number(int(float64(n)/d.Seconds())) + "/s"
}

func ms(d time.Duration) string {
	return fmt.Sprintf("%.2f ms", d.Seconds()*1000)
}

func ratio(a, b time.Duration) float64 {
	return float64(a) / float64(b)
}
