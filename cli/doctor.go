package cli

import "github.com/spf13/cobra"

func (a *app) doctorCommands() []*cobra.Command {
	return nil
}
