package stats

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/table"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// rateWindow is short enough for a stall, or more consumers, to show in the time left.
const rateWindow = 3 * time.Second

// Rates holds each loader's recent progress, by its name.
type Rates map[string][]reading

type reading struct {
	at       time.Duration
	consumed int64
}

// Add records the loaders' progress in a snapshot.
func (r Rates) Add(s *watch.Snapshot) {
	for _, l := range s.Loaders {
		recent := r[l.Name]
		// Readings from before the window, or from before the loader was restarted, are dropped.
		windowStart := max(s.At-rateWindow, l.Started)
		for len(recent) > 0 && (recent[0].at < windowStart || recent[0].consumed > l.Consumed) {
			recent = recent[1:]
		}
		if len(recent) == 0 || recent[len(recent)-1].at < s.At {
			r[l.Name] = append(recent, reading{s.At, l.Consumed})
		}
	}
}

// perSecond returns a loader's rate over the last few seconds or, once the loader has ended, over its whole run.
func (r Rates) perSecond(l *watch.Loader) float64 {
	first, last := reading{at: l.Started}, reading{l.Ended, l.Consumed}
	if recent := r[l.Name]; l.Status == watch.LoaderRunning && len(recent) > 0 {
		first, last = recent[0], recent[len(recent)-1]
	}
	if last.at <= first.at {
		return 0
	}
	return float64(last.consumed-first.consumed) / (last.at - first.at).Seconds()
}

var loaderStyles = map[watch.LoaderStatus]theme.Style{
	watch.LoaderIdle:    theme.Dim,
	watch.LoaderRunning: theme.Useful,
	watch.LoaderDone:    theme.Good,
	watch.LoaderFailed:  theme.Problem,
}

func progressStats(l *watch.Loader, perSecond float64, cells int) Line {
	style := loaderStyles[l.Status]
	stats := Line{stat("loader", theme.Strong, l.Name), {canvas.Styled(style, string(l.Status))}}
	if l.Total.Known {
		total := l.Total.Value
		share := float64(l.Consumed) / float64(total)
		stats = append(stats, append(bar(share, 2*cells, style), text.Plain(fmt.Sprintf(" %d/%d", l.Consumed, total))))
	} else {
		stats = append(stats, stat("consumed", theme.Plain, strconv.FormatInt(l.Consumed, 10)))
	}
	if l.Status == watch.LoaderRunning || l.Status == watch.LoaderDone {
		stats = append(stats, table.Cell{text.Plain(fmt.Sprintf("%.0f/s", perSecond))})
	}
	blockedForLong := l.Try > l.Tries/4+1
	switch {
	case l.Status != watch.LoaderRunning || !l.Total.Known:
		return stats
	case perSecond == 0 || blockedForLong:
		return append(stats, stat("left", theme.Queue, "unknown"))
	default:
		const maxSeconds = 1e9 // so that the duration cannot overflow
		seconds := float64(l.Total.Value-l.Consumed) / perSecond
		left := time.Duration(min(seconds+1, maxSeconds)) * time.Second
		return append(stats, stat("left", theme.Plain, watch.Brief(left)))
	}
}

func pipelineStats(l *watch.Loader, cells int) Line {
	arrow := text.Dim(" → ")
	put := stat("put", theme.Plain, strconv.FormatInt(l.Queued, 10))
	if l.Try > 0 {
		put = stat("put", theme.Queue, fmt.Sprintf("blocked, try %d/%d", l.Try, l.Tries))
	}
	line := append(stat("  read", theme.Plain, strconv.FormatInt(l.Read, 10)), arrow)
	line = append(line, put...)
	line = append(line, arrow, text.Dim("queue "))
	line = append(line, bar(float64(l.Depth)/float64(max(l.Capacity, 1)), cells, theme.Queue)...)
	line = append(line, text.Plain(fmt.Sprintf(" %d/%d", l.Depth, l.Capacity)), arrow)
	line = append(line, stat("consumers", theme.Plain, fmt.Sprintf("%d/%d", l.Busy, l.Consumers))...)
	return Line{line, countStat("retries", theme.Plain, l.Retries)}
}

func bar(share float64, cells int, style theme.Style) table.Cell {
	filled := max(0, min(int(share*float64(cells)), cells))
	return table.Cell{
		canvas.Styled(style, strings.Repeat("▇", filled)),
		canvas.Styled(theme.Faint, strings.Repeat("▁", cells-filled)),
	}
}
