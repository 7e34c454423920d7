package hermes

import "slices"

// Report lists what an import has left out or changed.
type Report struct {
	LeftOut Remarks
	Changed Remarks
}

// Remark counts the things that were treated alike, and names the first of them.
type Remark struct {
	What     string // What is a plural, such as "attachments whose file is missing".
	Count    int
	Examples []string
}

// Remarks has one remark for each kind of thing, so it stays short however large the board is.
type Remarks []Remark

const maxExamples = 100

// Add counts one more thing under the remark named what.
func (rs *Remarks) Add(what, example string) {
	i := slices.IndexFunc(*rs, func(r Remark) bool { return r.What == what })
	if i < 0 {
		i = len(*rs)
		*rs = append(*rs, Remark{What: what})
	}
	r := &(*rs)[i]
	r.Count++
	if len(r.Examples) < maxExamples {
		r.Examples = append(r.Examples, example)
	}
}
