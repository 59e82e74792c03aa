package printer

import (
	"bufio"
	"fmt"
	"io"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
)

// flushInterval limits the writes of a simulated run, which settles far more often than this.
const flushInterval = 10 * time.Millisecond

// A Log prints a source's events, one a line, as HH:MM:SS.mmm [thread]: message.
// The time is from the start of the run.
type Log struct {
	out      *bufio.Writer
	feed     *watch.Feed
	narrator watch.Narrator
	flushed  time.Time
}

// NewLog subscribes to source, and holds up to backlog events between calls of Poll.
func NewLog(out io.Writer, source watch.Source, backlog int) *Log {
	first := source.Snapshot()
	return &Log{out: bufio.NewWriter(out), feed: source.Subscribe(backlog), narrator: watch.NewNarrator(&first)}
}

// Poll writes the events since the last call, and flushes them if the source has settled.
// It returns an error if the feed has skipped any event.
func (l *Log) Poll(_ time.Duration, settled bool) error {
	events, skipped := l.feed.Read()
	for i := range events {
		thread, message := l.narrator.Tell(&events[i])
		if message == "" {
			continue
		}
		text := watch.Printable(fmt.Sprintf("%s [%s]: %s", stamp(events[i].At), thread, message))
		if _, err := fmt.Fprintln(l.out, text); err != nil {
			return err
		}
	}
	if skipped > 0 {
		return fmt.Errorf("the log is not read as fast as it is written: %w", limits.UnreadEvents)
	}
	if settled && l.out.Buffered() > 0 && time.Since(l.flushed) >= flushInterval {
		return l.Flush()
	}
	return nil
}

// Flush writes whatever is buffered.
func (l *Log) Flush() error {
	l.flushed = time.Now()
	return l.out.Flush()
}

func stamp(at time.Duration) string {
	ms := at.Milliseconds()
	return fmt.Sprintf("%02d:%02d:%02d.%03d", ms/3_600_000, ms/60_000%60, ms/1000%60, ms%1000)
}
