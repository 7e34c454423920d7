package logscan

import (
	"slices"
	"strings"
)

const (
	// maxOrdinaryLines is how many ordinary lines may follow an error that ended the program.
	maxOrdinaryLines = 20
	// maxDiagnosticGap is how many ordinary lines may separate two errors of one compilation.
	maxDiagnosticGap = 5
)

// statedReason returns the lines in which the program says why it failed, or nothing if it does not say.
func (r report) statedReason() []int {
	last := r.last(line.statesError)
	if last < 0 || r.survived(last) {
		if fatal := r.fatalWarning(); fatal >= 0 {
			return r.withDetails(fatal)
		}
		last = r.last(is(complaint))
		if last < 0 || r.survived(last) {
			return r.exhaustedRetry()
		}
	}
	chosen := r.chooseFrom(r.blockEndingAt(last))
	if later := r.laterMessage(last); later >= 0 {
		chosen = append(chosen, later)
	}
	return chosen
}

// fatalWarning returns the first warning of a program whose last line blames its failure on warnings.
func (r report) fatalWarning() int {
	last := r.last(func(l line) bool { return l.kind >= trailer })
	if last < 0 || !r[last].words.has(failureWords) || !r[last].words.has(warningWords) {
		return -1
	}
	if r[last:].last(func(l line) bool { return errorCountShape().MatchString(l.body) }) >= 0 {
		return -1
	}
	return slices.IndexFunc(r[:last], is(warning))
}

// exhaustedRetry returns a warning about a well-known error if the next thing that the program did was to give up.
func (r report) exhaustedRetry() []int {
	i := r.last(func(l line) bool { return l.kind >= warning && !l.sumsUp() })
	if i < 0 || r[i].kind != warning || !r[i].namesKnownError() || r[i:].last(line.admitsFailure) < 0 {
		return nil
	}
	return []int{i}
}

// survived reports whether a program went on working for so long after an error that something else must have ended it.
func (r report) survived(i int) bool {
	after := r[i+1:]
	if after.count(line.isOrdinary) < maxOrdinaryLines {
		return false
	}
	if after.refersBack() {
		return false
	}
	// A program may finish its work and only then admit a failure. That is the earlier error, unless it has another.
	closing := after.last(line.admitsFailure)
	if closing < 0 || after[closing:].count(line.isOrdinary) >= maxOrdinaryLines {
		// A Unix tool reports an input that it cannot read, prints the rest, and exits with an error but no message.
		return !r[i].namesKnownError() || !complaintShape().MatchString(r[i].body) || !after.endsInData()
	}
	before := after[:closing].last(func(l line) bool { return l.isOrdinary() || l.kind == complaint })
	return r[i].kind != failedTest && before >= 0 && after[before].kind == complaint && after[before].indent == 0
}

// endsInData reports whether the output ends in a listing, and not in a message or a report of progress.
func (r report) endsInData() bool {
	last := r.last(func(l line) bool { return l.kind >= advice })
	return last >= 0 && r[last].kind == plain && !r[last].isSentence()
}

// refersBack reports whether a trailer blames an earlier error.
func (r report) refersBack() bool {
	return r.last(func(l line) bool { return l.sumsUp() && refersBackShape().MatchString(l.body) }) >= 0
}

// blockEndingAt returns the errors that were printed together with the one at last, in their order. They are the
// errors of one compilation, the links of a chain of causes, or a program's error and those of its callers.
func (r report) blockEndingAt(last int) []int {
	block := []int{last}
	gap := 0
	for i := last - 1; i >= 0 && gap <= maxDiagnosticGap; i-- {
		l, earliest := r[i], r[block[len(block)-1]]
		explained := earliest.namesKnownError() || earliest.kind == diagnostic
		switch {
		case l.kind == diagnostic && (gap == 0 || earliest.kind == diagnostic || !explained),
			l.kind == reason && gap == 0,
			l.kind == reason && gap <= 2 && !explained && l.namesKnownError(),
			l.kind == complaint && gap == 0 && !explained && len(block) == 1,
			l.kind == complaint && gap <= 2 && r[last].kind == complaint && l.indent == 0:
			block = append(block, i)
			gap = 0
		case l.indent > 0, l.kind == plain && earliest.indent > 0 && gap == 0 && r[i+1].indent > 0:
			// Indented lines, and the heading above them, elaborate on an error.
		case l.kind == progress, l.kind == passed, l.kind == warning && l.words.has(recoveryPhrases):
			gap += 3 // Such a line shows more clearly than a plain one that the work went on.
		case l.isOrdinary():
			gap++
		}
	}
	slices.Reverse(block)
	return block
}

// chooseFrom picks the lines of a block to quote. A compiler's later errors often follow from its first one. In a chain
// of causes the root can be at either end, depending on the language, so both ends are quoted.
func (r report) chooseFrom(block []int) []int {
	first, last := block[0], block[len(block)-1]
	if at := r.firstDiagnostic(block); at >= 0 {
		chosen := r.withDetails(block[at])
		if r[last].kind != diagnostic && r[last].indent == 0 && r[last].namesKnownError() {
			chosen = append(chosen, last)
		}
		return slices.Concat(r.fileHeading(block[at]), chosen)
	}
	chosen := slices.Concat(r.withDetails(first), r.withDetails(last))
	if bare := r[last]; exceptionShape().FindString(bare.body) == bare.body && !bare.announcesMore() {
		// An exception without a message leaves only the code that raised it.
		if code := r[:last].last(func(l line) bool { return l.kind != blank }); code >= 0 && r[code].kind <= frame {
			chosen = append(chosen, code)
		}
	}
	isKnown := func(i int) bool { return r[i].namesKnownError() }
	isExplained := func(i int) bool { return isKnown(i) && r[i].indent == 0 }
	if at := slices.IndexFunc(block, isKnown); at >= 0 && !slices.ContainsFunc(chosen, isExplained) {
		chosen = append(chosen, block[at])
	}
	return chosen
}

// firstDiagnostic returns the place in a block of its first diagnostic, and prefers one that is marked as severe.
func (r report) firstDiagnostic(block []int) int {
	isDiagnostic := func(i int) bool { return r[i].kind == diagnostic }
	isSevere := func(i int) bool { return isDiagnostic(i) && severeShape().MatchString(r[i].body) }
	if at := slices.IndexFunc(block, isSevere); at >= 0 {
		return at
	}
	return slices.IndexFunc(block, isDiagnostic)
}

// fileHeading returns the name of the file under which a linter lists an indented diagnostic.
func (r report) fileHeading(i int) []int {
	heading := r[:i].last(func(l line) bool { return l.indent == 0 })
	if r[i].indent == 0 || heading < 0 || r[heading].kind != plain || strings.Contains(r[heading].body, " ") {
		return nil
	}
	return []int{heading}
}

// laterMessage returns a message after the last error that may be the real reason, although it has no label.
func (r report) laterMessage(lastError int) int {
	later := r.last(func(l line) bool { return l.kind >= plain && l.indent == 0 })
	if later <= lastError || r[later:].refersBack() {
		return -1
	}
	wentOn := r[lastError:later].count(is(progress)) > 0 && r[later:].count(line.isOrdinary) <= 2
	// A line that only looks like a program's message is no surer than a sentence after it.
	onlyLooks := r[lastError].kind == complaint && !r[lastError].words.has(complaintPhrases) && later == lastError+1
	if (wentOn || onlyLooks) && (r[later].kind == complaint || r[later].isSentence()) {
		return later
	}
	if r[lastError].namesKnownError() || r[lastError].kind == diagnostic {
		return -1
	}
	// A message of several lines may come to the point only on its second or third.
	for next := lastError + 1; next < min(len(r), lastError+3) && r[next].kind >= plain; next++ {
		if r[next].kind == complaint {
			return next
		}
	}
	return -1
}
