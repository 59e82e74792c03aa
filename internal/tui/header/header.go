// Package header draws the top of the screen: the source's name and time with a [ScrubBar], the figures of its
// process, and what its users get.
package header

import (
	"fmt"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A Title describes the first line of one frame.
type Title struct {
	Snapshot *watch.Snapshot
	// Motion says how time is moving, or is empty if time passes normally.
	Motion string
	Bar    ScrubBar
	// Length is how long the source lasts, if that is known.
	Length watch.Maybe[time.Duration]
}

// Draw fills a line. The scrub bar keeps its place while the words before it change, unless they grow very long.
func (t Title) Draw(line canvas.Area) {
	const clockWidth, minNameWidth, minBarWidth = len("  VIRTUAL 00.0s PAUSED "), 24, 24
	s := t.Snapshot
	clock := t.clock()
	line.CutLeft(line.Print(0, canvas.Styled(theme.Brand, " pooltop "), text.Plain(" ")))
	room := line.Width - canvas.Width(clock...)
	name := line.Sub(0, 0, min(room, max(room-minBarWidth, minNameWidth)), 1)
	line.CutLeft(name.Print(0, canvas.Styled(theme.Strong, s.Name)))
	line.CutLeft(max(line.Print(0, clock...)+1, clockWidth))
	line.CutRight(1)

	if s.CPU.Cores.Known { // which says more about the service than pooltop's own figures do
		drawCores(&line, s, line.Width-minBarWidth)
	} else if s.Footprint != (watch.Footprint{Cores: s.Footprint.Cores}) {
		const shortest, longest = len("  cpu 100%"), 64
		drawFootprint(line.CutRight(max(shortest, min((line.Width-minBarWidth)*3/4, longest))), s.Footprint)
	}
	length := text.Dim(" " + watch.Brief(t.Length.Value))
	if t.Length.Value > 0 && line.Width-canvas.Width(length) >= narrowestBar {
		line.CutRight(canvas.Width(length)).Print(0, length)
	}
	t.Bar.Draw(line)
}

// clock says which clock the source has, what time it is, and how time is moving.
func (t Title) clock() []canvas.Span {
	s := t.Snapshot
	spans := []canvas.Span{text.Dim("  " + strings.ToUpper(string(s.Clock)) + " ")}
	if s.Stale {
		spans[0] = canvas.Styled(theme.Problem, "  STALE since ")
	}
	singleDump := s.Length == watch.Known(time.Duration(0))
	if !singleDump {
		spans = append(spans, canvas.Styled(theme.Strong, text.Stamp(s.At)))
	}
	return append(spans, canvas.Styled(theme.Queue, t.Motion))
}

// drawFootprint draws the process's figures on the right. To fit, it first shortens their names, then drops figures.
func drawFootprint(line canvas.Area, p watch.Footprint) {
	const mebibyte = 1 << 20
	var long, short []canvas.Span
	add := func(longName, shortName, value string) {
		long = append(long, canvas.Styled(theme.Faint, "  "+longName+" "), text.Dim(value))
		short = append(short, canvas.Styled(theme.Faint, " "+shortName+" "), text.Dim(value))
	}
	add("cpu", "cpu", text.OrUnknown(p.CPU, func(cores float64) string { return fmt.Sprintf("%.0f%%", 100*cores) }))
	add("memory", "mem", text.OrUnknown(p.MemoryBytes, func(n uint64) string { return fmt.Sprintf("%dM", n/mebibyte) }))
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
