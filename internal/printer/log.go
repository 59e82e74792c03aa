// Package printer writes a run as plain text: its events, and then its report.
package printer

import (
	"bufio"
	"fmt"
	"io"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
)

// flushEvery keeps simulated time from making a write of each of its ticks.
const flushEvery = 10 * time.Millisecond

// A Log prints a source's events, one a line, as HH:MM:SS.mmm [thread]: message.
// The time is from the start of the run.
type Log struct {
	out      *bufio.Writer
	feed     *watch.Feed
	narrator watch.Narrator
	flushed  time.Time
}

// NewLog subscribes to source, and holds up to backlog events between calls of Catch.
func NewLog(out io.Writer, source watch.Source, backlog int) *Log {
	first := source.Snapshot()
	return &Log{out: bufio.NewWriter(out), feed: source.Subscribe(backlog), narrator: watch.NewNarrator(&first)}
}

// Catch writes the events since the last call, and flushes them if the source has settled.
// Having lost some is an error.
func (l *Log) Catch(_ time.Duration, settled bool) error {
	events, skipped := l.feed.Read()
	for i := range events {
		thread, message := l.narrator.Tell(&events[i])
		if message == "" {
			continue
		}
		if _, err := fmt.Fprintf(l.out, "%s [%s]: %s\n", stamp(events[i].At), watch.Printable(thread), watch.Printable(message)); err != nil {
			return err
		}
	}
	if skipped > 0 {
		return fmt.Errorf("the log is not read as fast as it is written: %w", limits.UnreadEvents)
	}
	if settled && l.out.Buffered() > 0 && time.Since(l.flushed) >= flushEvery {
		return l.Flush()
	}
	return nil
}

// Flush empties the buffer.
func (l *Log) Flush() error {
	l.flushed = time.Now()
	return l.out.Flush()
}

func stamp(at time.Duration) string {
	ms := at.Milliseconds()
	return fmt.Sprintf("%02d:%02d:%02d.%03d", ms/3_600_000, ms/60_000%60, ms/1000%60, ms%1000)
}
