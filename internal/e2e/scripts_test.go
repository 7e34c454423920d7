package e2e

import (
	"testing"

	"andon/internal/task"
)

// The starter file and a file with no profiles must both have a shell profile that is safe.
func TestTheDefaultProfileCompletesOnlyAScriptThatRanWhole(t *testing.T) {
	for name, configuration := range map[string]string{"starter": "", "no profiles": "kanban: {failure_limit: 1}"} {
		t.Run(name, func(t *testing.T) {
			s := startServer(t, configuration)
			for script, summary := range map[string]string{
				"#!/bin/bash\nif [[ a == a ]]; then echo worked; fi": "worked",
				"#!/usr/bin/env sh\r\necho one\r\necho two\r\n":      "two",
				"echo one\recho \\\r  two\r":                         "two",
				"\n#!/bin/cat\nnot for a shell":                      "not for a shell",
			} {
				show := s.waitForCard(s.createCard("shell", script), task.Done, task.Completed)
				if *show.LatestSummary != summary {
					t.Errorf("%q printed %q, want %q", script, *show.LatestSummary, summary)
				}
			}
			for script, want := range map[string]struct {
				outcome task.Outcome
				error   string
			}{
				"cat /nonexistent | gzip > out.gz": {task.Crashed, "/nonexistent"},
				"true\nno-such-tool\necho after":   {task.Crashed, "body: line 2: no-such-tool"},
				"#!/no/such/shell\ntrue":           {task.SpawnFailed, "could not start: body: no such file"},
			} {
				id := s.createCard("shell", script, "--max-retries", "1")
				wantContains(t, *s.waitForCard(id, task.Blocked, want.outcome).Task.BlockReason, want.error)
			}
		})
	}
}
