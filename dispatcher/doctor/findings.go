package doctor

import (
	"strings"

	"andon/internal/health"
	"andon/internal/text"
)

const fixAndCheckAgain = "fix that, and check again"

func ok(summary string) health.Finding {
	return health.Finding{Status: health.FoundOK, Summary: summary}
}

func warning(summary, fix string) health.Finding {
	return health.Finding{Status: health.FoundWarning, Summary: summary, Fix: fix}
}

func problem(summary, fix string) health.Finding {
	return health.Finding{Status: health.FoundProblem, Summary: summary, Fix: fix}
}

// explained returns the problem that one of Andon's own errors describes. Those say what is wrong, and after a colon
// what to do about it. They keep other programs' words in brackets.
func explained(message string) health.Finding {
	depth := 0
	for i, char := range message {
		switch {
		case char == '(':
			depth++
		case char == ')':
			depth--
		case depth <= 0 && strings.HasPrefix(message[i:], ": "):
			return problem(message[:i], message[i+2:])
		}
	}
	return problem(message, fixAndCheckAgain)
}

// unless makes a problem a warning, because something that only a run can show may remove it.
func unless(remedy string, f health.Finding) health.Finding {
	f.Status = health.FoundWarning
	f.Summary += ", unless " + remedy
	return f
}

func about(subject string, f health.Finding) health.Finding {
	f.Subject = subject
	return f
}

// quoting adds the end of a program's output to a finding.
func quoting(output string, f health.Finding) health.Finding {
	const maxLines, maxLength = 8, 2000
	lines := strings.Split(strings.TrimSpace(text.Plain(output)), "\n")
	f.Detail = text.Truncate(strings.Join(lines[max(0, len(lines)-maxLines):], "\n"), maxLength)
	return f
}
