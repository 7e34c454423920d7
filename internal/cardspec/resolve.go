package cardspec

import (
	"andon/internal/limit"
	"andon/internal/task"
)

// resolve is the rule of the resolve action. Which files keep_all stands for is known only once the card has been read.
func resolve(args Args) task.Action {
	return func(c *task.Change) error {
		choices, err := args.sides("keep")
		if err != nil {
			return err
		}
		if args["keep_all"] == "" {
			return task.Resolve(choices)(c)
		}
		side, err := limit.OneOf("keep_all", args["keep_all"], []task.Side{task.CardSide, task.BaseSide})
		if err != nil {
			return err
		}
		for _, conflict := range c.Task.Conflicts {
			// A file for which a person has chosen earlier keeps that choice.
			if _, named := choices[conflict.Path]; !named && conflict.Keep == "" {
				choices[conflict.Path] = side
			}
		}
		return task.Resolve(choices)(c)
	}
}
