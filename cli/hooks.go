package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"andon/internal/wire"
)

func (a *app) hooksCommand() *cobra.Command {
	const summary = "List the hooks in config.yaml, with what they have received and refused"
	return newListCommand(a, "hooks", summary, "/hooks", hookTable)
}

var hookTable = listTable[wire.Hook]{
	header: []string{"NAME", "ADDRESS", "VERIFY", "STREAM", "RECEIVED", "REFUSED", "LAST REFUSAL"},
	row: func(hook wire.Hook) []string {
		lastRefusal := "-"
		if hook.RefusedAt != nil {
			lastRefusal = relativeTime(*hook.RefusedAt) + ": " + wire.OrZero(hook.RefusalReason)
		}
		return []string{
			hook.Name,
			hook.URL,
			string(hook.Verify),
			hook.Stream,
			strconv.Itoa(hook.Received),
			strconv.Itoa(hook.Refused),
			lastRefusal,
		}
	},
	ifEmpty: "config.yaml has no hooks.",
}
