package logscan

import "slices"

// report is a program's output as parsed lines. Its methods refer to lines by their index, and -1 means none.
type report []line

func (r report) last(matches func(line) bool) int {
	for i, l := range slices.Backward(r) {
		if matches(l) {
			return i
		}
	}
	return -1
}

func (r report) count(matches func(line) bool) int {
	n := 0
	for _, l := range r {
		if matches(l) {
			n++
		}
	}
	return n
}

func is(k kind) func(line) bool {
	return func(l line) bool { return l.kind == k }
}
