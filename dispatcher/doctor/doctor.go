// Package doctor checks what a card will need, before any card runs. It asks the code that launches a run, so that it
// cannot disagree with that. It calls no model, runs none of a profile's own commands, and only reads from a forge.
package doctor

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"andon/internal/config"
	"andon/internal/health"
	"andon/internal/text"
)

// Doctor checks one configuration, in the environment of this process.
type Doctor struct {
	Home   config.Home
	Config config.Config
	// Binary is the path of Andon's own program, which starts what must be tried in a sandbox.
	Binary string
	// Timeout limits each check. Zero means the default.
	Timeout time.Duration
}

const (
	defaultTimeout = 30 * time.Second
	// maxProfilesAtOnce keeps a long list of profiles from starting so many programs that they all time out.
	maxProfilesAtOnce = 4
)

// Check checks the server as a whole, and some profiles. The findings are in that order.
func (d Doctor) Check(ctx context.Context, profiles []string) []health.Finding {
	d.Timeout = cmp.Or(d.Timeout, defaultTimeout)
	findings := make([][]health.Finding, 1+len(profiles))
	var group errgroup.Group
	group.SetLimit(1 + maxProfilesAtOnce)
	group.Go(func() error {
		findings[0] = d.runAll(ctx, d.serverChecks())
		return nil
	})
	for i, name := range profiles {
		group.Go(func() error {
			findings[1+i] = d.checkProfile(ctx, name)
			return nil
		})
	}
	_ = group.Wait() // A check reports its failure as a finding.
	return slices.Concat(findings...)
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
		running.Go(func() { findings[i] = d.run(ctx, c) })
	}
	running.Wait()
	return slices.Concat(findings...)
}

// run does not wait for a check that has timed out, because nothing interrupts a call to a file system that hangs.
func (d Doctor) run(ctx context.Context, c check) []health.Finding {
	ctx, cancel := context.WithTimeout(ctx, d.Timeout)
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
		findings = []health.Finding{problem("the check got no answer within "+text.ExactDuration(d.Timeout),
			"look for a disk, a program or a server that hangs, and check again")}
	}
	for i := range findings {
		findings[i].Subject = cmp.Or(findings[i].Subject, c.subject)
	}
	return findings
}
