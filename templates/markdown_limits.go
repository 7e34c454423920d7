package templates

import "strings"

// The parser may compare each inline mark with every other mark and every line of its paragraph, and it takes each
// line through every list and quote that is open. These weights are the measured costs of those steps, in units of
// comparing two marks.
const (
	markAndLineWork  = 20
	depthAndLineWork = 60
	// maxWorkPerByte keeps the time in proportion to the source's size. Ordinary text needs far less.
	maxWorkPerByte = 400
	// maxDepth is there because even one line takes time with the square of its depth.
	maxDepth = 100
)

// isSlowToParse reports whether some Markdown could take time, or give HTML, out of proportion to its size.
func isSlowToParse(source string) bool {
	var p paragraphSize
	work, depth := 0, 0
	for line := range strings.Lines(source) {
		depth = max(depth, nestingPrefix(line))
		work += depthAndLineWork * depth
		if strings.Trim(line, " \t\n") == "" {
			work += p.work()
			p = paragraphSize{}
			continue
		}
		p.add(line)
		// The address of a link that is never closed is read to the end of its line.
		work += strings.Count(line, "](") * len(line)
		// A table's rows are filled up with empty cells, so a small source could give millions of them.
		if p.columns*p.lines > p.bytes || depth > maxDepth {
			return true
		}
	}
	return work+p.work() > maxWorkPerByte*len(source)
}

// paragraphSize measures the lines since the last empty one.
type paragraphSize struct {
	bytes, lines, marks int
	// columns is the most that a table in the paragraph could have.
	columns int
}

func (p *paragraphSize) add(line string) {
	p.bytes += len(line)
	p.lines++
	p.columns = max(p.columns, strings.Count(line, "|"))
	for _, mark := range []string{"[", "]", "*", "_", "`", "<"} {
		p.marks += strings.Count(line, mark)
	}
}

func (p *paragraphSize) work() int {
	return p.marks * (p.marks + markAndLineWork*p.lines)
}

// nestingPrefix returns the number of spaces and quote marks at the start of a line, among its list markers.
// Each level of nesting needs at least one of them.
func nestingPrefix(line string) int {
	prefix := line[:len(line)-len(strings.TrimLeft(line, " \t>-+*.)0123456789"))]
	return strings.Count(prefix, " ") + 4*strings.Count(prefix, "\t") + strings.Count(prefix, ">")
}
