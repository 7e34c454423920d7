package cli

import (
	"github.com/spf13/cobra"
)

// rootCommand builds the tree of all commands.
func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "andon",
		Short:         "Andon runs agents and scripts as cards on a durable board.",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringVar(&a.home, "home", "", "the data `folder` (default $ANDON_HOME, else ~/.andon)")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print JSON")
	wantsVersion := root.Flags().BoolP("version", "v", false, "print the version")
	root.RunE = func(*cobra.Command, []string) error {
		if *wantsVersion {
			return a.printVersion()
		}
		return root.Help()
	}
	root.SetFlagErrorFunc(redactHeaderError)

	moves, otherActions := a.actionCommands()
	addHelpGroup(root, "Set up", a.initCommand(), a.doctorCommand())
	addHelpGroup(root, "Run the server",
		a.serveCommand(), a.demoCommand(), a.openCommand(), a.reloadCommand(), a.pauseCommand(), a.resumeCommand(),
		a.profilesCommand(), a.schedulesCommand(), a.statsCommand())
	addHelpGroup(root, "Find and fix problems",
		a.attentionCommand(), a.retryCommand(), a.basesCommand(), a.diagnosticsCommand(), a.notifyCommand())
	addHelpGroup(root, "Create and change cards",
		append(otherActions,
			a.createCommand(), a.editCommand(), a.linkCommand(), a.unlinkCommand(), a.attachCommand())...)
	addHelpGroup(root, "Move cards", moves...)
	addHelpGroup(root, "Remove for good", a.rmCommand(), a.rmCommentCommand(), a.rmAttachmentCommand())
	addHelpGroup(root, "Inspect cards",
		a.listCommand(), a.showCommand(), a.runsCommand(), a.logCommand(), a.diffCommand(), a.attachmentsCommand(),
		a.commentsCommand(), a.contextCommand(), a.tailCommand(), a.watchCommand(), a.waitCommand())
	addHelpGroup(root, "Events",
		a.emitCommand(), a.eventsCommand(), a.hooksCommand(), a.subscriptionCommand(), a.watchdogCommand())
	addHelpGroup(root, "People and programs", a.accessCommands()...)
	addHelpGroup(root, "Administration",
		a.backupCommand(), a.restoreCommand(), a.gcCommand(), a.importCommand(), a.versionCommand())
	addHelpGroup(root, "Inside a worker", a.workerCommand(), a.mcpCommand())

	a.addCompletions(root)
	rejectUnknownShells(root)
	return root
}

// addHelpGroup adds commands that --help lists together under a title.
func addHelpGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}
