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
	clock := []canvas.Span{canvas.Styled(theme.Dim, "  "+strings.ToUpper(string(s.Clock))+" "), canvas.Styled(theme.Strong, stamp(s.At))}
	if s.Length.Known {
		clock = append(clock, canvas.Styled(theme.Dim, " of "+stamp(s.Length.Value)))
	}
	if s.Length == watch.Known(time.Duration(0)) { // a single dump has no time to speak of
		clock = clock[:1]
	}
	if s.Stale {
		clock[0] = canvas.Styled(theme.Problem, "  STALE since ")
	}
	clock = append(clock, canvas.Styled(theme.Queue, m.motion()))
	x := area.Print(0, canvas.Styled(theme.Brand, " pooltop "), canvas.Styled(theme.Plain, " "))
	x += area.Sub(x, 0, area.Width-x-canvas.Width(clock...), 1).Print(0, canvas.Styled(theme.Strong, s.Name))
	x = area.Print(x, clock...)

	if s.Footprint == (watch.Footprint{}) {
		return
	}
	rest := area.Sub(x, 0, area.Width-x-1, 1)
	gauges := processGauges(s.Footprint, "  ", "cpu", "memory", "threads", "goroutines", "sockets")
	if canvas.Width(gauges...) > rest.Width {
		gauges = processGauges(s.Footprint, " ", "cpu", "mem", "thr", "gor", "sock")
	}
	for canvas.Width(gauges...) > rest.Width {
		gauges = gauges[:len(gauges)-2]
	}
	rest.PrintRight(gauges...)
}

// motion says how time is moving, unless it is just going on.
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

func processGauges(p watch.Footprint, gap string, names ...string) (spans []canvas.Span) {
	const mebibyte, goroutines = 1 << 20, 3
	for i, figure := range []string{
		orUnknown(p.CPU, func(cores float64) string { return fmt.Sprintf("%.0f%%", 100*cores) }),
		orUnknown(p.MemoryBytes, func(bytes uint64) string { return fmt.Sprintf("%dM", bytes/mebibyte) }),
		p.Threads.String(), p.Goroutines.String(), p.Sockets.String(),
	} {
		if i == goroutines && !p.Goroutines.Known { // only Go has any
			continue
		}
		spans = append(spans, canvas.Styled(theme.Dim, gap+names[i]+" "), canvas.Styled(theme.Plain, figure))
	}
	return spans
}

func orUnknown[T any](value watch.Maybe[T], format func(T) string) string {
	if !value.Known {
		return value.String()
	}
	return format(value.Value)
}

// stamp is an instant, to a tenth of a second.
func stamp(at time.Duration) string {
	tenths := int64(at / (100 * time.Millisecond))
	if at < time.Minute {
		return fmt.Sprintf("%d.%ds", tenths/10, tenths%10)
	}
	return fmt.Sprintf("%dm%02d.%ds", tenths/600, tenths/10%60, tenths%10)
}
