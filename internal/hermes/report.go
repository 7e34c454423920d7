package hermes

import "slices"

// Report says where what was read differs from what Hermes has.
type Report struct {
	LeftOut Remarks
	Changed Remarks
}

// Remark counts the things that fared alike, and names the first of them.
type Remark struct {
	What     string // a plural, such as "attachments whose file is missing"
	Count    int
	Examples []string
}

// Remarks stays short however large the board is.
type Remarks []Remark

const mostExamples = 100

// Add counts one more thing.
func (rs *Remarks) Add(what, example string) {
	i := slices.IndexFunc(*rs, func(r Remark) bool { return r.What == what })
	if i < 0 {
		i, *rs = len(*rs), append(*rs, Remark{What: what})
	}
	r := &(*rs)[i]
	if r.Count++; len(r.Examples) < mostExamples {
		r.Examples = append(r.Examples, example)
	}
}
