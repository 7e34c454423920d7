package templates

import "andon/internal/task"

// progressSegment is the part of a progress bar for the steps in one state, in percent of its width.
type progressSegment struct {
	colour      string
	left, width float64
}

// progressSegments gives each state a minimum width, so that one stopped step among a thousand is still visible.
func progressSegments(counts task.StepCounts) []progressSegment {
	const minWidth = 3
	var segments []progressSegment
	left := 0.0
	add := func(colour string, n int) {
		if n > 0 {
			width := max(minWidth, 100*float64(n)/float64(counts.Total))
			segments = append(segments, progressSegment{colour, min(left, 100-width), width})
			left += width
		}
	}
	add(green, counts.Done)
	add(blue, counts.Running)
	add(red, counts.Stopped)
	return segments
}
