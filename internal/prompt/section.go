package prompt

import (
	"fmt"
	"slices"
	"strings"

	"andon/internal/text"
)

// A context must fit in a model's context window, so each section that lists entries has a size limit.
// The card's body has none, because it is the work to be done.
const (
	maxSectionBytes = 96 << 10
	// shortenedEntryChars is the length to which older entries are cut if their section is too large.
	shortenedEntryChars = 4000
)

func entries[T any](items []T, format func(T) string) []string {
	formatted := make([]string, len(items))
	for i, item := range items {
		formatted[i] = format(item)
	}
	return formatted
}

// section is a list in a context.
type section struct {
	title string
	// entries are oldest first, and omitted counts the still older ones that were not read.
	entries []string
	omitted int
}

// write writes a heading, and the entries that fit. whereElse says where to find the rest.
// It writes nothing if there are no entries.
func (s section) write(b *strings.Builder, whereElse string) {
	if len(s.entries) == 0 {
		return
	}
	kept := fitSection(slices.Clone(s.entries))
	fmt.Fprintf(b, "\n## %s\n", s.title)
	if dropped := s.omitted + len(s.entries) - len(kept); dropped > 0 {
		fmt.Fprintf(b, "\n[%d older cut; %s]\n", dropped, whereElse)
	} else if !slices.Equal(kept, s.entries) {
		fmt.Fprintf(b, "\n[Some are shortened; %s in full]\n", whereElse)
	}
	for _, entry := range kept {
		b.WriteString("\n" + entry)
	}
}

// writeCut writes the entries that [section.write] does not write whole, if there are any.
func (s section) writeCut(b *strings.Builder) {
	kept := fitSection(slices.Clone(s.entries))
	if slices.Equal(kept, s.entries) {
		return
	}
	fmt.Fprintf(b, "\n## %s that were cut above, in full\n", s.title)
	dropped := len(s.entries) - len(kept)
	for i, entry := range s.entries {
		if i < dropped || entry != kept[i-dropped] {
			b.WriteString("\n" + entry)
		}
	}
}

// fitSection brings entries within maxSectionBytes. It shortens them in place, oldest first, and if that is not
// enough, it drops the oldest. The newest entry is always kept whole.
func fitSection(entries []string) []string {
	size := 0
	for _, entry := range entries {
		size += len(entry)
	}
	for i := 0; size > maxSectionBytes && i < len(entries)-1; i++ {
		short := text.Truncate(entries[i], shortenedEntryChars)
		if short != entries[i] {
			short += " [cut]\n"
			size += len(short) - len(entries[i])
			entries[i] = short
		}
	}
	for size > maxSectionBytes && len(entries) > 1 {
		size -= len(entries[0])
		entries = entries[1:]
	}
	return entries
}
