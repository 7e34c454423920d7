package rundir

import (
	"encoding/json"
	"os"

	"andon/internal/task"
)

// ResumeFile is the path of the prompt for an agent that continues its conversation.
func (d Dir) ResumeFile() string { return d.path("resume.md") }

// PromptFiles lists the files that hold what the run's worker was told, or are derived from it.
func (d Dir) PromptFiles() []string {
	return []string{d.ContextFile(), d.ResumeFile(), d.path("told.json")}
}

// WriteBriefing stores what a coding agent is told. The prompt for resuming is empty if it has no conversation yet.
func (d Dir) WriteBriefing(told task.Told, resumePrompt string) error {
	encoded, err := json.Marshal(told)
	if err != nil {
		return err
	}
	if err := os.WriteFile(d.path("told.json"), encoded, 0o600); err != nil || resumePrompt == "" {
		return err
	}
	return os.WriteFile(d.ResumeFile(), []byte(resumePrompt), 0o600)
}

// Told reads what the run's agent was told.
func (d Dir) Told() (task.Told, error) {
	var told task.Told
	err := d.readJSON("told.json", &told)
	return told, err
}

// Prompt reads what a run's worker was sent, which is only what was new if it continued a conversation.
func (d Dir) Prompt(run task.Run) (string, error) {
	if data, err := os.ReadFile(d.ResumeFile()); run.Resumed && err == nil {
		return string(data), nil
	}
	return d.Context()
}

// WriteProgress tells the server how far the run's agent has come.
func (d Dir) WriteProgress(progress task.Progress) error {
	return d.writeJSON("progress.json", progress)
}

// Progress reads how far the run's agent has come, and reports whether its keeper has said so.
func (d Dir) Progress() (task.Progress, bool) {
	var progress task.Progress
	err := d.readJSON("progress.json", &progress)
	return progress, err == nil
}
