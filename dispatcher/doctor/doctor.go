// Package doctor checks what a card will need, before any card runs. It asks the code that launches a run, so that it
// cannot disagree with that. It calls no model, runs none of a profile's own commands, and only reads from a forge.
package doctor

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"andon/dispatcher"
	"andon/internal/config"
	"andon/internal/health"
	"andon/internal/text"
)

// ConfigSubject is the subject of the finding about config.yaml.
const ConfigSubject = "config.yaml"

// Doctor checks one configuration, in the environment of this process.
type Doctor struct {
	Home   config.Home
	Config config.Config
	// Binary is the path of Andon's own program, which starts what must be tried in a sandbox.
	Binary string
	// CheckFile checks config.yaml, which may no longer be what Config was read from.
	CheckFile func(context.Context) health.Finding
	// Timeout limits each check. Zero means the default.
	Timeout time.Duration
}

const defaultTimeout = 30 * time.Second

// slots limits how many profiles this process checks at once, whoever asks. A long list of them would otherwise start
// so many programs that all of those time out.
var slots = make(chan struct{}, 4)

// Check checks the server as a whole, and some profiles. The findings are in that order.
func (d Doctor) Check(ctx context.Context, profiles []string) []health.Finding {
	d.Timeout = cmp.Or(d.Timeout, defaultTimeout)
	dispatcher.RemoveOldRehearsals(d.Home)
	findings := make([][]health.Finding, 1+len(profiles))
	var running sync.WaitGroup
	running.Go(func() { findings[0] = d.runAll(ctx, d.serverChecks()) })
	for i, name := range profiles {
		running.Go(func() { findings[1+i] = d.checkInTurn(ctx, name) })
	}
	running.Wait()
	return slices.Concat(findings...)
}

// checkInTurn waits for a slot. The profile as a whole has a timeout too, because even its PATH may hang.
func (d Doctor) checkInTurn(ctx context.Context, name string) []health.Finding {
	slots <- struct{}{}
	defer func() { <-slots }()
	whole := check{"profile", func(ctx context.Context) []health.Finding { return d.checkProfile(ctx, name) }}
	findings := whole.within(ctx, 2*d.Timeout)
	for i := range findings {
		findings[i].Profile = name
	}
	return findings
}

// check looks at one subject. A finding of its that names no subject gets that one.
type check struct {
	subject string
	run     func(context.Context) []health.Finding
}

// single adapts a check that has one finding.
func single(subject string, run func(context.Context) health.Finding) check {
	return check{subject, func(ctx context.Context) []health.Finding { return []health.Finding{run(ctx)} }}
}

// runAll runs checks concurrently, and returns their findings in the order of the checks.
func (d Doctor) runAll(ctx context.Context, checks []check) []health.Finding {
	findings := make([][]health.Finding, len(checks))
	var running sync.WaitGroup
	for i, c := range checks {
		running.Go(func() { findings[i] = c.within(ctx, d.Timeout) })
	}
	running.Wait()
	return slices.Concat(findings...)
}

// within runs a check, and leaves it behind at the timeout, because nothing interrupts a file system that hangs.
func (c check) within(ctx context.Context, timeout time.Duration) []health.Finding {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	done := make(chan []health.Finding, 1)
	if ctx.Err() == nil {
		go func() { done <- c.run(ctx) }()
	}
	var findings []health.Finding
	select {
	case findings = <-done:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		findings = []health.Finding{problem("the check got no answer within "+text.ExactDuration(timeout),
			"look for a disk, a program or a server that hangs, and check again")}
	}
	for i := range findings {
		findings[i].Subject = cmp.Or(findings[i].Subject, c.subject)
	}
	return findings
}
