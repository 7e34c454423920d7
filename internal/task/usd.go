package task

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"andon/internal/fault"
	"andon/internal/text"
)

// USD is an amount of money, in billionths of a dollar, so that sums and differences are exact.
// In JSON it is a number of dollars.
type USD int64

// These are the units of [USD].
const (
	Cent   USD = 10_000_000
	Dollar     = 100 * Cent
)

// maxDollars bounds a single amount, so that thousands of the largest can be added up without overflowing.
const maxDollars = 1e6

// FromDollars rounds a number of dollars to the nearest amount from zero to a million dollars.
func FromDollars(dollars float64) USD {
	if math.IsNaN(dollars) {
		return 0
	}
	return USD(math.Round(min(max(dollars, 0), maxDollars) * float64(Dollar)))
}

// ParseUSD parses an amount that a person typed, with or without a dollar sign.
func ParseUSD(field, s string) (USD, error) {
	dollars, err := strconv.ParseFloat(strings.TrimPrefix(s, "$"), 64)
	// Both comparisons are false for NaN, which ParseFloat accepts.
	inRange := dollars >= 0 && dollars < 1e9
	if err != nil || !inRange {
		return 0, fault.Field(field, "%s must be an amount such as 20 or 7.50, not %s", field, text.Quote(s))
	}
	// An amount that rounded to zero would mean that there is no limit.
	return max(FromDollars(dollars), USD(min(math.Ceil(dollars), 1))), nil
}

// Dollars returns the amount as a number of dollars.
func (u USD) Dollars() float64 {
	return float64(u) / float64(Dollar)
}

// String formats the amount for people.
func (u USD) String() string {
	return text.Dollars(u.Dollars())
}

// Decimal formats the amount in full, as [ParseUSD] reads it.
func (u USD) Decimal() string {
	return strconv.FormatFloat(u.Dollars(), 'f', -1, 64)
}

// MarshalJSON writes a number of dollars.
func (u USD) MarshalJSON() ([]byte, error) {
	return []byte(u.Decimal()), nil
}

// UnmarshalJSON reads a number of dollars.
func (u *USD) UnmarshalJSON(data []byte) error {
	var dollars float64
	err := json.Unmarshal(data, &dollars)
	*u = FromDollars(dollars)
	return err
}
