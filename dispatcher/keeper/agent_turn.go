package keeper

import (
	"context"
	"sync"
	"time"

	"andon/dispatcher/agent"
	"andon/internal/task"
)

// takeTurn starts the agent, and returns when it and all of its descendants have ended.
func (a *agentRun) takeTurn(ctx context.Context, t turn) (task.Exit, error) {
	if ctx.Err() != nil {
		return task.Exit{Ending: interruptedBy(ctx)}, nil
	}
	if err := a.prepare(t); err != nil {
		return task.Exit{}, err
	}
	if err := a.conversation.Begin(); err != nil {
		return task.Exit{}, err
	}
	events, err := startTranscript(a.dir, a.spec, a.folder.log)
	if err != nil {
		return task.Exit{}, err
	}
	// The allowance ends only the turn, because the check must still run if the agent has given its verdict.
	ctx, endTurn := context.WithCancelCause(ctx)
	defer endTurn(nil)
	ended := make(chan struct{})
	var following sync.WaitGroup
	following.Go(func() { a.follow(events, ended, endTurn) })
	exit, err := a.runProcess(ctx, a.pidPipe, events.writeEnd, a.stopTurn)
	events.finish()
	close(ended)
	following.Wait()

	report := events.report(exit.Code)
	a.publish(report, a.conversation.End(report))
	if err != nil {
		return task.Exit{}, err
	}
	if a.firstPID == 0 {
		a.firstPID = exit.PID
	}
	addReport(&exit, report)
	a.applyAllowance(&exit)
	return exit, nil
}

// stopTurn ends what is left of a turn. If the agent has exited and left nothing running, the stop_command waits for
// the end of the run, because another turn may yet give a verdict.
func (a *agentRun) stopTurn(exit task.Exit) error {
	if exit.Ending == task.Exited && exit.Warning == "" {
		a.owedStop = exit.PID
		a.processes.terminateAll(a.spec.KillGrace)
		return nil
	}
	a.owedStop = 0
	return a.stop(exit.PID)
}

// applyAllowance decides the ending of a turn that has used up the allowance. A verdict stands in any case.
func (a *agentRun) applyAllowance(exit *task.Exit) {
	if exit.Ending != task.OutOfBudget && (exit.Ending != task.Exited || !a.allowanceIsSpent()) {
		return
	}
	switch {
	case a.verdict() == "":
		a.note("the agent was stopped at the card's cost limit")
		exit.Ending, exit.ErrorLine = task.OutOfBudget, ""
	case exit.Ending == task.OutOfBudget:
		exit.Ending = task.Stopped
	}
}

// interruptGrace is the longest that an agent gets to print its cost, before it is terminated.
const interruptGrace = 5 * time.Second

// interruptAgent lets a coding agent that is about to be terminated say what it has cost, if it knows that.
func (k *keeper) interruptAgent(worker int) {
	if agent.NamesCost(k.spec.Agent) && !k.processes.hasEnded(worker) {
		k.processes.interrupt(worker, interruptGrace)
	}
}
