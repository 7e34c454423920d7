package config

import (
	"go.yaml.in/yaml/v3"

	"andon/internal/task"
)

// prices decodes what a million tokens cost. Cached input costs the same as other input, unless it has its own price.
func prices(into **task.Prices) decoder {
	return func(key string, node *yaml.Node) error {
		const unset = -1
		given := task.Prices{Input: unset, CachedInput: unset, Output: unset}
		decode := section(fields{
			"input":        scalar(&given.Input, task.ParseUSD),
			"cached_input": scalar(&given.CachedInput, task.ParseUSD),
			"output":       scalar(&given.Output, task.ParseUSD),
		})
		if err := decode(key, node); err != nil {
			return err
		}
		if given.Input == unset || given.Output == unset {
			return errorAt(node, "%s needs both input and output, in dollars for a million tokens", key)
		}
		if given.CachedInput == unset {
			given.CachedInput = given.Input
		}
		*into = &given
		return nil
	}
}
