package diff

import (
	"bytes"
	"container/heap"
	"fmt"
	"io"
)

// Shorten reads a patch of any length, and returns it with at most limit bytes of its files' text.
// It leaves out the text of the largest files first, and puts a note in its place. The index lists every file.
func Shorten(patch io.Reader, limit int64) ([]byte, Index, error) {
	var all []*section
	var kept largestFirst
	var total int64
	s := scanner{maxText: limit, emit: func(file File, text []byte) {
		next := &section{file: file, text: text}
		all = append(all, next)
		heap.Push(&kept, next)
		total += file.Size
		for total > limit {
			largest := heap.Pop(&kept).(*section)
			total -= largest.file.Size
			largest.omit()
		}
	}}
	if err := s.scan(patch); err != nil {
		return nil, Index{}, err
	}

	var shortened bytes.Buffer
	var index Index
	for _, section := range all {
		section.file.Offset = int64(shortened.Len())
		section.file.Size = int64(len(section.text))
		index.Files = append(index.Files, section.file)
		shortened.Write(section.text)
	}
	return shortened.Bytes(), index, nil
}

// section is a file with its text.
type section struct {
	file File
	text []byte
}

// omit leaves out the file's headers too, because git apply would create an empty file from them.
func (s *section) omit() {
	const note = "[andon: the changes to %s (+%d -%d) are too large to keep here; the card's branch has them]\n"
	s.text = fmt.Appendf(nil, note, s.file.Path, s.file.Added, s.file.Removed)
	s.file.Omitted = true
	s.file.Lines = 0
}

// largestFirst is a [heap.Interface].
type largestFirst []*section

func (h largestFirst) Len() int           { return len(h) }
func (h largestFirst) Less(i, j int) bool { return h[i].file.Size > h[j].file.Size }
func (h largestFirst) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *largestFirst) Push(value any)    { *h = append(*h, value.(*section)) }

func (h *largestFirst) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
