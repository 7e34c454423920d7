package config

import (
	"fmt"

	"go.yaml.in/yaml/v3"

	"andon/internal/task"
	"andon/internal/text"
)

const pricesAdvice = "give both input and output, in dollars for a million tokens"

// A price outside these bounds is in the wrong unit. That of a single token would keep every limit from being reached.
const (
	minPrice = task.Cent / 10
	maxPrice = 10_000 * task.Dollar
)

// parsePrice allows zero, for a model that is free.
func parsePrice(key, s string) (task.USD, error) {
	price, err := task.ParseUSD(key, s)
	if err != nil {
		return 0, err
	}
	if price != 0 && (price < minPrice || price > maxPrice) {
		return 0, fmt.Errorf("%s is the price of a million tokens in dollars, so it must be 0 or from %s to %s, not %s",
			key, minPrice.Decimal(), maxPrice.Decimal(), text.Quote(s))
	}
	return price, nil
}

// prices decodes what a million tokens cost. Cached input costs the same as other input, unless it has its own price.
func prices(into **task.Prices) decoder {
	return func(key string, node *yaml.Node) error {
		const unset = -1
		given := task.Prices{Input: unset, CachedInput: unset, Output: unset}
		decode := section(fields{
			"input":        scalar(&given.Input, parsePrice),
			"cached_input": scalar(&given.CachedInput, parsePrice),
			"output":       scalar(&given.Output, parsePrice),
		})
		if err := decode(key, node); err != nil {
			return err
		}
		if given.Input == unset || given.Output == unset {
			return errorAt(node, "%s is incomplete: %s", key, pricesAdvice)
		}
		if given.CachedInput == unset {
			given.CachedInput = given.Input
		}
		*into = &given
		return nil
	}
}
