package logscan

// lastMessage returns the best lines of output that states no reason.
func (r report) lastMessage() ([]int, certainty) {
	closing := r.last(line.sumsUp)
	message := r.last(func(l line) bool { return l.kind >= plain && l.indent == 0 })
	if message < 0 {
		message = r.last(func(l line) bool { return l.kind >= plain })
	}
	if message >= 0 && r[message+1:].count(line.isOrdinary) < maxOrdinaryLines {
		chosen := r.withDetails(message)
		if named := r.last(is(verdict)); named > message {
			chosen = append(chosen, named)
		} else if next := message + 1; next < len(r) && r[next].kind == advice {
			chosen = append(chosen, next) // With no error to advise on, "Please set X" is the error.
		}
		return chosen, guessed
	}
	if closing >= 0 {
		if failure := r.last(line.admitsFailure); failure >= 0 {
			closing = failure
		}
		// With nothing else to go by, a warning just before the end is the likeliest reason.
		before := r[:closing].last(func(l line) bool { return l.kind >= warning })
		if before >= 0 && r[before].kind == warning {
			return []int{before, closing}, vague
		}
		return []int{closing}, vague
	}
	if usage := r.last(func(l line) bool { return usageShape().MatchString(l.body) }); usage >= 0 {
		return []int{usage}, guessed
	}
	for _, least := range []kind{advice, excerpt, blank} {
		if i := r.last(func(l line) bool { return l.kind >= least && l.text != "" }); i >= 0 {
			return []int{i}, guessed
		}
	}
	return nil, guessed
}
