package secret

import (
	"bytes"
	"regexp"
)

// A program such as grep colours a part of a secret, and a page then removes the colours and shows it whole.
// The search for a secret therefore steps over colour codes.

const escape = 0x1b

// maxColourBytes is the most that colour codes may take between two characters of a secret.
// It limits how much a stream holds back.
const maxColourBytes = 64

var (
	colourCodes           = regexp.MustCompile(`^(\x1b\[[0-9;:]*[mK])+`)
	unfinishedColourCodes = regexp.MustCompile(`^(\x1b\[[0-9;:]*[mK])*\x1b(\[[0-9;:]*)?$`)
)

// match says how the start of a text compares with a secret.
type match int

const (
	none    match = iota
	partial       // The text ends before the secret does.
	whole
)

// find returns the first offset in data[from:to] at which a secret matches as wanted, and the length of that match.
// The length is 0 if there is none.
func find(data []byte, from, to int, secret string, want match) (start, length int) {
	for start = from; start < to; start++ {
		skip := bytes.IndexByte(data[start:to], secret[0])
		if skip < 0 {
			break
		}
		start += skip
		if got, length := compare(data[start:], secret); got == want {
			return start, length
		}
	}
	return 0, 0
}

func compare(data []byte, secret string) (result match, length int) {
	for _, want := range []byte(secret) {
		if length < len(data) && data[length] == escape && want != escape {
			rest := data[length:]
			if len(rest) < maxColourBytes && unfinishedColourCodes.Match(rest) {
				return partial, len(data)
			}
			length += len(colourCodes.Find(rest[:min(len(rest), maxColourBytes)]))
		}
		if length == len(data) {
			return partial, length
		}
		if data[length] != want {
			return none, 0
		}
		length++
	}
	return whole, length
}
