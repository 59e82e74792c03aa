package events

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/text"
)

// Packed returns the latest count lines of the log in few rows: the lines of one instant share a row while they fit
// in width cells. It leaves out captions, and a line that only passes on the error of the line before it.
func (v *View) Packed(s *watch.Snapshot, count, width int) (rows [][]canvas.Span) {
	var previous line
	for _, l := range mostRecent(v.lines(s), count) {
		passesOn := l.latest.Text != "" && l.latest.Text == previous.latest.Text && l.thread == previous.thread
		if l.latest.Kind == watch.Caption || passesOn && l.latest.Kind != previous.latest.Kind {
			continue
		}
		stamp := text.Dim(text.Stamp(l.firstAt) + " ")
		source := text.Dim("[" + l.source() + "] ")
		sameInstant := len(rows) > 0 && text.Stamp(l.firstAt) == text.Stamp(previous.firstAt)

		addition := []canvas.Span{text.Dim("  "), source}
		if l.source() == previous.source() {
			addition = []canvas.Span{text.Dim(" · ")}
		}
		addition = append(addition, l.spans()...)
		previous = l
		if last := len(rows) - 1; sameInstant && canvas.Width(rows[last]...)+canvas.Width(addition...) <= width {
			rows[last] = append(rows[last], addition...)
			continue
		}
		if sameInstant {
			stamp.Text = fmt.Sprintf("%*s", len(stamp.Text), "")
		}
		rows = append(rows, append([]canvas.Span{stamp, source}, l.spans()...))
	}
	return rows
}
