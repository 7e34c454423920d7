package logscan

import "strings"

// This file corrects the kinds of the lines that can be understood only from the lines around them.

// markSourceCode marks the source lines that only their neighbours reveal, since code can look like anything.
func markSourceCode(lines []line) {
	for i := 1; i < len(lines); i++ {
		above, l := &lines[i-1], &lines[i]
		underlined := caretShape().MatchString(l.body) && above.kind != diagnostic && above.kind != blank
		if underlined && (above.indent > 0 || !labelShape().MatchString(above.body)) {
			above.kind = excerpt
		}
		if above.kind == frame && strings.HasPrefix(above.body, `File "`) && l.indent > above.indent {
			l.kind = frame
		}
	}
}

// markRaisedExceptions makes a reason of the line that ends a Python traceback, whatever the exception is called.
func markRaisedExceptions(lines []line) {
	var heading *line
	for i := range lines {
		l := &lines[i]
		switch {
		case l.kind == frame && strings.HasPrefix(l.body, "Traceback ("):
			heading = l
		case heading != nil && l.kind != blank && l.indent <= heading.indent:
			if l.kind == plain || l.kind == complaint {
				l.kind = reason
			}
			heading = nil
		}
	}
}

// markMessagesAboveTraces makes a reason of the line above a Tcl stack trace, because Tcl gives it no label.
func markMessagesAboveTraces(lines []line) {
	inTrace := false
	for i := 1; i < len(lines); i++ {
		l := &lines[i]
		if !inTrace && l.indent > 0 && (l.body == "while executing" || l.body == "invoked from within") {
			lines[i-1].kind = max(lines[i-1].kind, reason)
			inTrace = true
		}
		inTrace = inTrace && (l.indent > 0 || strings.Contains(l.body, `"`))
		if inTrace {
			l.kind = frame
		}
	}
}

// markContinuedAsides gives the kind of a hint or a warning to the lines that continue it.
func markContinuedAsides(lines []line) {
	var aside *line
	for i := range lines {
		l := &lines[i]
		switch {
		case l.kind == blank:
			if aside != nil && aside.tag == "" {
				aside = nil
			}
		case aside != nil && l.continues(*aside):
			l.kind = aside.kind
		case l.kind == advice || l.kind == warning:
			aside = l
		default:
			aside = nil
		}
	}
}

func (l line) continues(aside line) bool {
	if l.kind > complaint && (l.kind != reason || labelShape().MatchString(l.body)) {
		return false
	}
	if l.tag != "" {
		return l.tag == aside.tag
	}
	wrapped := aside.kind == advice && l.kind == plain && len(aside.body) > 40 && !strings.HasSuffix(aside.body, ".")
	return l.indent > aside.indent || wrapped
}

// markUsageTexts marks the sections of a usage text, which often describe the errors that a program can have.
func markUsageTexts(lines []line) {
	inUsage := false
	for i := range lines {
		l := &lines[i]
		inUsage = usageShape().MatchString(l.body) || (inUsage && (l.kind == blank || l.indent > 0 || l.isHeading()))
		if inUsage && l.kind != blank {
			l.kind = advice
		}
	}
}

func (l line) isHeading() bool { return l.kind <= plain && strings.HasSuffix(l.body, ":") }

// markListedCauses makes reasons of the lines that are indented under "Caused by:", however they are worded.
func markListedCauses(lines []line) {
	for i := 1; i < len(lines); i++ {
		if !strings.EqualFold(lines[i-1].body, "caused by:") {
			continue
		}
		for indent := lines[i].indent; i < len(lines) && indent > 0 && lines[i].indent == indent; i++ {
			if lines[i].kind < progress || lines[i].sumsUp() {
				break
			}
			lines[i].kind = max(lines[i].kind, reason)
		}
	}
}

// markTaggedMessages makes a reason of the first message in each run of tagged lines. The rest only elaborate on it.
func markTaggedMessages(lines []line) {
	found := false
	for i := range lines {
		l := &lines[i]
		if l.tag == "" {
			found = false
		} else if l.kind >= plain && !found {
			l.kind = max(l.kind, reason)
			found = true
		}
	}
}

// unmarkNumberedLists takes "1) something" for a failed test only in output that also counts or announces failures.
func unmarkNumberedLists(lines []line) {
	for _, l := range lines {
		countsOrLists := strings.ContainsAny(l.body, "123456789") || l.announcesMore()
		if l.kind == trailer && l.words.has(failureWords) && countsOrLists {
			return
		}
	}
	for i, l := range lines {
		if l.kind == failedTest && numberedShape().MatchString(l.body) {
			lines[i].kind = classifyMessage(l)
		}
	}
}
