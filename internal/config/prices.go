package config

import (
	"fmt"

	"go.yaml.in/yaml/v4"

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
	const unset = -1
	given := task.Prices{Input: unset, CachedInput: unset, Output: unset}
	return section(fields{
		"input": scalar(&given.Input, parsePrice).
			doc("Dollars for a million input tokens."),
		"cached_input": scalar(&given.CachedInput, parsePrice).
			doc("Dollars for a million input tokens that the provider read from its cache. By default, as input."),
		"output": scalar(&given.Output, parsePrice).
			doc("Dollars for a million output tokens, which include the model's thinking."),
	}).requires("input", "output").then(func(key string, node *yaml.Node) error {
		if given.Input == unset || given.Output == unset {
			return errorAt(node, "%s is incomplete: %s", key, pricesAdvice)
		}
		if given.CachedInput == unset {
			given.CachedInput = given.Input
		}
		*into = &given
		return nil
	})
}
