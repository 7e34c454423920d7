package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/wire"
)

func (a *app) worker() *cobra.Command {
	return group("worker", "Report on the card that this process is running",
		a.workerShow(), a.workerHeartbeat(), a.workerComment(), a.workerComplete(), a.workerBlock())
}

var errNoWorker = errors.New("`andon worker` only works inside a run, which has ANDON_RUN_TOKEN set; elsewhere use the card verbs, such as `andon complete ID`")

// callTool waits for the server for as long as it takes.
func callTool[T any](ctx context.Context, c client.Client, tool string, body any) (result T, err error) {
	if client.RunToken() == "" {
		return result, errNoWorker
	}
	if tool != "heartbeat" {
		c.Patience = client.Forever
	}
	return client.Post[T](ctx, &c, "/worker/"+tool, body)
}

// tool makes a verb that is silent when it works, because a script's last line becomes its summary.
func (a *app) tool(name, short string, body any) *cobra.Command {
	return verb(name, short, func(ctx context.Context, _ []string) error {
		run, err := callTool[wire.Run](ctx, *a.client, name, body)
		if client.Passing(err) {
			a.warn("the %s was not recorded: %v", name, err)
			return nil
		} else if err != nil {
			return err
		}
		return a.print(run, func() {})
	})
}

func (a *app) workerShow() *cobra.Command {
	return verb("show", "Print the card, its earlier attempts, comments and parents' results", func(ctx context.Context, _ []string) error {
		s, err := callTool[wire.WorkerShow](ctx, *a.client, "show", nil)
		if err != nil {
			return err
		}
		return a.print(s, func() { a.say("%s", s.WorkerContext) })
	})
}

func (a *app) workerHeartbeat() *cobra.Command {
	var body wire.Note
	cmd := a.tool("heartbeat", "Show that the work goes on", &body)
	cmd.Flags().StringVar(&body.Note, "note", "", "how far it has come, as `text`")
	return cmd
}

func (a *app) workerComment() *cobra.Command {
	var body wire.NewComment
	cmd := a.tool("comment", "Leave a note for people and for later attempts", &body)
	cmd.Flags().StringVar(&body.Body, "body", "", "the note, as `text`")
	return require(cmd, "body")
}

func (a *app) workerComplete() *cobra.Command {
	var body wire.WorkerComplete
	cmd := a.tool("complete", "Report that the work is done", &body)
	cmd.Flags().StringVar(&body.Summary, "summary", "", "`text` that says what changed, how it was verified and what risk is left")
	cmd.Flags().Func("metadata", "a `JSON` object that the card's children get", parsed(&body.Metadata, jsonValue))
	return require(cmd, "summary")
}

func (a *app) workerBlock() *cobra.Command {
	var body wire.Block
	cmd := a.tool("block", "Report that the work needs a person", &body)
	cmd.Flags().StringVar(&body.Reason, "reason", "", "what is needed, as `text`")
	cmd.Flags().StringVar(&body.Kind, "kind", "", blockKindHelp)
	return require(cmd, "reason")
}

func require(cmd *cobra.Command, flags ...string) *cobra.Command {
	for _, flag := range flags {
		cobra.CheckErr(cmd.MarkFlagRequired(flag)) // it fails only for a flag that does not exist
	}
	return cmd
}
