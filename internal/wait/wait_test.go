package wait

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// calls records when a function was called, in seconds since the test began.
type calls struct {
	start   time.Time
	seconds []int
}

// record notes a call, and returns how many there have been.
func (c *calls) record() int {
	c.seconds = append(c.seconds, int(time.Since(c.start).Seconds()))
	return len(c.seconds)
}

// wantCallsAt runs test on a fake clock, with a context that ends after 200.5 seconds.
func wantCallsAt(t *testing.T, want []int, test func(*testing.T, context.Context, *calls)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 200500*time.Millisecond)
		defer cancel()
		c := &calls{start: time.Now()}
		test(t, ctx, c)
		if !slices.Equal(c.seconds, want) {
			t.Errorf("the calls came at %v s, want %v", c.seconds, want)
		}
	})
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("the error is %v, want %v", got, want)
	}
}

var errStep = errors.New("the step failed")

func TestSleepEndsAfterItsDurationOrWithItsContext(t *testing.T) {
	wantCallsAt(t, []int{5, 200}, func(t *testing.T, ctx context.Context, c *calls) {
		wantError(t, Sleep(ctx, 5*time.Second), nil)
		c.record()
		wantError(t, Sleep(ctx, time.Hour), context.DeadlineExceeded)
		c.record()
	})
}

func TestUntilPollsUntilItsConditionHolds(t *testing.T) {
	wantCallsAt(t, []int{0, 10, 20}, func(t *testing.T, ctx context.Context, c *calls) {
		err := Until(ctx, 10*time.Second, func() (bool, error) { return c.record() == 3, nil })
		wantError(t, err, nil)
	})
}

func TestUntilStopsAtTheFirstError(t *testing.T) {
	wantCallsAt(t, []int{0}, func(t *testing.T, ctx context.Context, c *calls) {
		err := Until(ctx, time.Second, func() (bool, error) {
			c.record()
			return false, errStep
		})
		wantError(t, err, errStep)
	})
}

func TestUntilStopsWithItsContext(t *testing.T) {
	wantCallsAt(t, []int{0, 90, 180}, func(t *testing.T, ctx context.Context, c *calls) {
		err := Until(ctx, 90*time.Second, func() (bool, error) {
			c.record()
			return false, nil
		})
		wantError(t, err, context.DeadlineExceeded)
	})
}

func TestRetryTriesEverySecondUntilTheStepSucceeds(t *testing.T) {
	wantCallsAt(t, []int{0, 1, 2}, func(t *testing.T, ctx context.Context, c *calls) {
		err := Retry(ctx, func() error {
			if c.record() < 3 {
				return errStep
			}
			return nil
		})
		wantError(t, err, nil)
	})
}

func TestRetryTriesOnceAfterItsContextHasEnded(t *testing.T) {
	wantCallsAt(t, []int{0}, func(t *testing.T, ctx context.Context, c *calls) {
		ctx, cancel := context.WithCancel(ctx)
		cancel()
		err := Retry(ctx, func() error {
			c.record()
			return errStep
		})
		wantError(t, err, context.Canceled)
	})
}

func TestLoopWithNoTimerRunsOnlyWhenWoken(t *testing.T) {
	wantCallsAt(t, []int{0, 7}, func(_ *testing.T, ctx context.Context, c *calls) {
		wake := make(chan struct{})
		time.AfterFunc(7*time.Second, func() { wake <- struct{}{} })
		Loop(ctx, wake, func() <-chan time.Time {
			c.record()
			return At(time.Time{})
		})
	})
}

func TestLoopRunsEveryMinuteOnTheWayToADistantTime(t *testing.T) {
	wantCallsAt(t, []int{0, 60, 120, 150}, func(_ *testing.T, ctx context.Context, c *calls) {
		due := time.Now().Add(150 * time.Second)
		Loop(ctx, nil, func() <-chan time.Time {
			c.record()
			if time.Now().Before(due) {
				return At(due)
			}
			return nil
		})
	})
}
