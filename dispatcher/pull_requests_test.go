package dispatcher

import (
	"testing"
	"time"
)

func TestPollsSlowDownAndStayWithinGitHubsLimit(t *testing.T) {
	const hourlyLimit = 5000
	pollsInAnHour := func(open int, longest time.Duration) (polls int, lastGap time.Duration) {
		watch := &pullRequestWatch{last: time.Unix(0, 0)}
		for watch.last.Before(time.Unix(3600, 0)) {
			due := watch.due(open, longest)
			lastGap = due.Sub(watch.last)
			watch.last = due
			watch.polls++
		}
		return open * watch.polls, lastGap
	}
	if polls, gap := pollsInAnHour(1, time.Minute); polls < 63 || polls > 70 || gap != time.Minute {
		t.Errorf("one pull request is polled %d times, in the end every %v", polls, gap)
	}
	for _, open := range []int{1, 100, 1000} {
		if polls, _ := pollsInAnHour(open, time.Millisecond); polls > hourlyLimit {
			t.Errorf("%d pull requests are polled %d times", open, polls)
		}
	}
}
