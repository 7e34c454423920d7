package keeper

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"andon/dispatcher/agent"
	"andon/internal/task"
)

// agentRun is the run of a coding agent. It has up to three turns: one that tries to continue a conversation,
// one that starts a new conversation instead, and a reminder.
type agentRun struct {
	*keeper
	options      agent.Options
	conversation *agent.Conversation
	pidPipe      *os.File
	progress     task.Progress
	// firstPID is the process that the server knows as the worker.
	firstPID int
	// owedStop is the latest turn's process, if that has exited and the stop_command has not been considered.
	owedStop int
}

// runAgent returns when the agent has had its last turn, and all of its processes have ended.
func (k *keeper) runAgent(ctx context.Context, pidPipe *os.File) (task.Exit, error) {
	options, err := k.inspectWorkspace(ctx)
	if err != nil {
		return task.Exit{}, err
	}
	conversation, err := agent.OpenConversation(options)
	if err != nil {
		return task.Exit{}, err
	}
	a := &agentRun{keeper: k, options: options, conversation: conversation, pidPipe: pidPipe}
	exit, err := a.resumeOrStart(ctx)
	if err != nil {
		exit = task.Exit{Ending: task.NotStarted, ErrorLine: k.describe(err)}
	} else if a.needsReminder(exit) {
		exit = a.remind(ctx, exit)
	}
	a.finish()
	if a.firstPID != 0 {
		exit.PID, exit.Usage = a.firstPID, a.progress.Usage
	}
	exit.ErrorLine = k.spec.Secrets.Mask(exit.ErrorLine)
	return exit, nil
}

// resumeOrStart continues the conversation that the server has named, and starts a new one if it cannot.
func (a *agentRun) resumeOrStart(ctx context.Context) (task.Exit, error) {
	id := a.spec.AgentLaunch.ToResume
	fresh := turn{promptFile: a.dir.ContextFile()}
	if id == "" {
		if err := a.conversation.Clear(); err != nil {
			return task.Exit{}, err
		}
		return a.takeTurn(ctx, fresh)
	}

	var warning string
	problem := a.conversation.Resume(id)
	if problem == nil {
		a.note("continuing the conversation")
		exit, err := a.takeTurn(ctx, turn{toResume: id, promptFile: a.dir.ResumeFile()})
		if err != nil || !a.refusedToResume(exit) {
			return exit, err
		}
		problem, warning = fmt.Errorf("%s refused it: %s", a.spec.Agent, describeFailure(exit)), exit.Warning
	}
	a.note("starting a new conversation with the whole context, as the earlier one cannot be continued: " +
		a.describe(problem))
	if err := a.conversation.SetAside(); err != nil {
		return task.Exit{}, err
	}
	exit, err := a.takeTurn(ctx, fresh)
	exit.Warning = cmp.Or(exit.Warning, warning)
	return exit, err
}

// gaveUp reports whether the agent exited by itself with no verdict, and its provider is not to blame.
func (a *agentRun) gaveUp(exit task.Exit) bool {
	exited := exit.Ending == task.Exited && exit.Code != nil
	return exited && exit.AgentOutcome == "" && a.verdict() == ""
}

func (a *agentRun) refusedToResume(exit task.Exit) bool {
	return a.gaveUp(exit) && !a.progress.Usage.Answered
}

func (a *agentRun) needsReminder(exit task.Exit) bool {
	return a.gaveUp(exit) && *exit.Code == 0 && a.spec.AgentLaunch.Reminder != ""
}

// remind asks the agent for its verdict. If that turn fails, the run ends as it would have without it.
func (a *agentRun) remind(ctx context.Context, first task.Exit) task.Exit {
	if !a.conversation.CanContinue() {
		a.note("the agent ended without a verdict, and cannot be reminded, as it has stored no conversation")
		return first
	}
	a.note("the agent ended without a verdict, so it is reminded to give one")
	exit, err := a.takeTurn(ctx, turn{toResume: a.conversation.ID(), prompt: a.spec.AgentLaunch.Reminder})
	exit.Warning = cmp.Or(exit.Warning, first.Warning)
	var failure string
	switch {
	case err != nil:
		failure = a.describe(err)
	case crashed(exit) && exit.AgentOutcome == "" && a.verdict() == "":
		failure = describeFailure(exit)
	default:
		exit.ErrorLine = cmp.Or(exit.ErrorLine, first.ErrorLine)
		return exit
	}
	a.note("the reminder failed: " + failure)
	first.ErrorLine = strings.TrimSpace(first.ErrorLine + " (the reminder failed: " + failure + ")")
	first.Warning = exit.Warning
	return first
}

// describeFailure says why a turn that has ended by itself came to nothing.
func describeFailure(exit task.Exit) string {
	if exit.Code == nil {
		return "killed by " + exit.Signal
	}
	return cmp.Or(exit.ErrorLine, fmt.Sprintf("exit %d", *exit.Code))
}

// finish does what follows the last turn.
func (a *agentRun) finish() {
	if a.owedStop != 0 {
		if err := a.stop(a.owedStop); err != nil {
			a.note(err.Error())
		}
	}
	a.logUsage()
	if err := a.conversation.Close(a.spec.Secrets); err != nil {
		a.note("the conversation could not be kept: " + a.describe(err))
	}
}
