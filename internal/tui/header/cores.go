package header

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// drawCores takes the right of a line for the use of a modelled service's cores: in the last second or, once the source
// has ended, in all. Each figure has a fixed width, so that the scrub bar keeps its length.
func drawCores(line *canvas.Area, s *watch.Snapshot, room int) {
	const nearlyAll = 0.9
	cpu := s.CPU
	share := cpu.RecentShare
	if s.Ending != nil {
		share = cpu.BusyShare().Value
	}
	busyStyle, threadsStyle := theme.Strong, theme.Strong
	if share >= nearlyAll {
		busyStyle = theme.Problem
	}
	if float64(cpu.Runnable) > max(cpu.Cores.Value, 1) {
		threadsStyle = theme.Problem
	}
	spans := []canvas.Span{
		text.Dim("  cpu "),
		canvas.Styled(busyStyle, fmt.Sprintf("%3.0f%%", 100*share)),
		text.Dim(" of " + watch.CoreCount(cpu.Cores.Value)),
	}
	threads := []canvas.Span{text.Dim("  runnable "), canvas.Styled(threadsStyle, fmt.Sprintf("%-4d", cpu.Runnable))}
	if canvas.Width(spans...)+canvas.Width(threads...) <= room {
		spans = append(spans, threads...)
	}
	line.CutRight(canvas.Width(spans...)).Print(0, spans...)
}
