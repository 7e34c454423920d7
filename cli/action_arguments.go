package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"andon/internal/cardspec"
	"andon/internal/task"
)

// actionArguments tells the ids on an action's command line from the values of its parameters.
type actionArguments struct {
	action cardspec.Action
	params []paramValue
	// moreIDs has the values of --ids. Any number may follow that flag, and cobra takes the rest for arguments.
	moreIDs []string
	// beforeIDs is the number of arguments before the first --ids.
	beforeIDs int
}

func (p *actionArguments) addIDsFlag(cmd *cobra.Command) {
	cmd.Flags().Func("ids", "The `ids` of more cards, separated by spaces, to which it does the same.", p.addIDs(cmd))
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if p.moreIDs == nil {
			return checkArgCount(cmd, args)
		}
		if err := checkArgCount(cmd, args[:p.beforeIDs]); err != nil {
			return fmt.Errorf("before --ids, %w", err)
		}
		return nil
	}
}

func (p *actionArguments) addIDs(cmd *cobra.Command) func(string) error {
	return func(ids string) error {
		if p.moreIDs == nil {
			p.beforeIDs = cmd.Flags().NArg() // While it parses, pflag counts the arguments that it has passed.
		}
		given := strings.Fields(strings.ReplaceAll(ids, ",", " "))
		if len(given) == 0 || strings.HasPrefix(ids, "-") {
			return errors.New("it needs the id of at least one card")
		}
		p.moreIDs = append(p.moreIDs, given...)
		return nil
	}
}

// isBulk reports whether the command has the form for several cards, whose JSON output is an array.
func (p *actionArguments) isBulk() bool {
	return p.action.ManyCards || p.moreIDs != nil
}

// read sets the parameters that are among the arguments, and returns the ids.
func (p *actionArguments) read(args []string) ([]string, error) {
	ids, values := args[:1], args[1:]
	switch {
	case p.action.ManyCards:
		ids, values = args[:len(args)-len(p.params)], args[len(args)-len(p.params):]
		if len(values) > 0 && task.IsID(values[0]) {
			return nil, fmt.Errorf("%s needs %s after the ids", p.action.Verb, p.params[0].param.Argument)
		}
	case p.moreIDs != nil:
		ids, values = slices.Concat(args[:1], p.moreIDs, args[p.beforeIDs:]), args[1:p.beforeIDs]
	}
	for i, value := range values {
		if err := p.params[i].Set(value); err != nil {
			return nil, err
		}
	}
	return ids, nil
}
