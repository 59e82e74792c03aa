package tui

import (
	"fmt"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

func (m *model) drawHeader(area canvas.Area) {
	s := &m.snapshot
	clock := m.clockSpans()
	x := area.Print(0, canvas.Styled(theme.Brand, " pooltop "), plain(" "))
	nameArea := area.Sub(x, 0, area.Width-x-canvas.Width(clock...), 1)
	x += nameArea.Print(0, canvas.Styled(theme.Strong, s.Name))
	x = area.Print(x, clock...)
	if s.Footprint != (watch.Footprint{}) {
		drawFootprint(area.Sub(x, 0, area.Width-x-1, 1), s.Footprint)
	}
}

// clockSpans says which clock the source has, what time it is, and how time is moving.
func (s *session) clockSpans() []canvas.Span {
	now := &s.snapshot
	spans := []canvas.Span{dim("  " + strings.ToUpper(string(now.Clock)) + " ")}
	if now.Stale {
		spans[0] = canvas.Styled(theme.Problem, "  STALE since ")
	}
	singleDump := now.Length == watch.Known(time.Duration(0))
	if !singleDump {
		spans = append(spans, canvas.Styled(theme.Strong, stamp(now.At)))
		if now.Length.Known {
			spans = append(spans, dim(" of "+stamp(now.Length.Value)))
		}
	}
	return append(spans, canvas.Styled(theme.Queue, s.motion()))
}

// motion says how time is moving, or is empty if time passes normally.
func (s *session) motion() (words string) {
	pace := s.pace()
	if pace.Speed != 0 && pace.Speed != 1 {
		words = fmt.Sprintf(" %g×", pace.Speed)
	}
	if s.earlier != nil {
		words += " FORK"
	}
	switch {
	case s.frozen:
		return words + " VIEW PAUSED, RUN GOES ON"
	case s.snapshot.Ending != nil:
		return words + " ENDED"
	case pace.Seeking || pace.UntilTrouble:
		return words + " SEEKING"
	case pace.Paused:
		return words + " PAUSED"
	default:
		return words
	}
}

// drawFootprint draws the process's figures on the right. To fit, it first shortens their names, then drops figures.
func drawFootprint(line canvas.Area, p watch.Footprint) {
	const mebibyte = 1 << 20
	var long, short []canvas.Span
	add := func(longName, shortName, value string) {
		long = append(long, dim("  "+longName+" "), plain(value))
		short = append(short, dim(" "+shortName+" "), plain(value))
	}
	add("cpu", "cpu", orUnknown(p.CPU, func(cores float64) string { return fmt.Sprintf("%.0f%%", 100*cores) }))
	add("memory", "mem", orUnknown(p.MemoryBytes, func(n uint64) string { return fmt.Sprintf("%dM", n/mebibyte) }))
	add("threads", "thr", p.Threads.String())
	if p.Goroutines.Known { // only a Go process has any
		add("goroutines", "gor", p.Goroutines.String())
	}
	add("sockets", "sock", p.Sockets.String())

	if canvas.Width(long...) <= line.Width {
		line.PrintRight(long...)
		return
	}
	for canvas.Width(short...) > line.Width {
		short = short[:len(short)-2] // a name and its value
	}
	line.PrintRight(short...)
}
