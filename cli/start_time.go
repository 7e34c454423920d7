package cli

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/spf13/cobra"
)

// checkStartTime refuses a `schedule` whose time is missing, or has been split in two by the shell.
func checkStartTime(cmd *cobra.Command, args []string) error {
	if !cmd.Flags().Changed("at") { // Either a script parks a card with no time, or a person meant `schedules`.
		return errors.New("schedule needs --at TIME. To hold a card until someone releases it, use `andon block`. " +
			"For the schedules in config.yaml, use `andon schedules`")
	}
	// Taken for the reason, a time of day or a zone would leave a valid time that is hours off.
	restOfTime := regexp.MustCompile(`(?i)^(\d\d?(:\d\d|[ap]m)\S*|\+\d\d(:?\d\d)?|utc|gmt|z)$`)
	for _, arg := range args {
		if restOfTime.MatchString(arg) {
			return fmt.Errorf("%q looks like a part of the time: give that as one word, "+
				"such as 2027-03-01T04:00 or 2027-03-01T04:00+02:00", arg)
		}
	}
	return nil
}
