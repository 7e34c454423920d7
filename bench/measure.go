package main

import (
	"context"
	"log"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"andon/internal/wait"
)

// measurement does some work once, and returns the time that the measured part of it took.
type measurement func() time.Duration

// timed returns how long work takes.
func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func median(times []time.Duration) time.Duration {
	sorted := slices.Sorted(slices.Values(times))
	return sorted[len(sorted)/2]
}

// measureAlternately runs every measurement once in each round, and returns their median times in the same order.
// Alternating them means that a slow period of the machine affects them all alike.
func measureAlternately(rounds int, measurements ...measurement) []time.Duration {
	times := make([][]time.Duration, len(measurements))
	for range rounds {
		for i, measure := range measurements {
			times[i] = append(times[i], measure())
		}
	}
	medians := make([]time.Duration, len(measurements))
	for i := range measurements {
		medians[i] = median(times[i])
	}
	return medians
}

// runConcurrently calls work n times in total, from the given number of goroutines.
func runConcurrently(goroutines, n int, work func()) {
	var started atomic.Int64
	var group sync.WaitGroup
	for range goroutines {
		group.Go(func() {
			for started.Add(1) <= int64(n) {
				work()
			}
		})
	}
	group.Wait()
}

// waitUntil polls a condition, and panics if it is not true within ten minutes.
func waitUntil(description string, cond func() bool) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	err := wait.Until(ctx, 10*time.Millisecond, func() (bool, error) { return cond(), nil })
	if err != nil {
		log.Panicf("gave up waiting until %s", description)
	}
}
