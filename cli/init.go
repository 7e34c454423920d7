package cli

import "github.com/spf13/cobra"

func (a *app) initCommands() []*cobra.Command {
	return nil
}
