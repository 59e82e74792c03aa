// Package loglines finds the lines of a log in which a library says that a pool turned work away, and
// reads the pool's state from them. messages.go has the table of such lines. Package dumpfile calls [Read].
package loglines

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/threaddump/jvmdump"
)

// A Sample is the state of a pool when it turned work away.
type Sample struct {
	// Logged is the time of the log's entry, or zero. A time with no zone is read as UTC, and a time
	// with no date is in the year 0.
	Logged time.Time
	// Pool has a Rejection, whose Lines is left for the caller to count.
	Pool watch.Pool
}

// Read returns a sample for each entry of a log that holds a pool's state, in the order of the text.
func Read(text string) ([]Sample, error) {
	marks, err := findMarks(text)
	if err != nil {
		return nil, err
	}
	r := reader{text: text}
	for i, m := range marks {
		next := len(text)
		if i+1 < len(marks) {
			next = marks[i+1].lineStart
		}
		r.read(m, next)
	}
	return r.samples, nil
}

// A mark is a line that has the marker of a message.
type mark struct {
	message            *message
	lineStart, lineEnd int
	// offset is that of the marker.
	offset int
}

// findMarks returns the first mark of each message in each line, in the order of the text.
func findMarks(text string) ([]mark, error) {
	var marks []mark
	lineEnd := 0
	for line := range strings.Lines(text) {
		lineStart := lineEnd
		lineEnd += len(line)
		if !mayBeProse(line) {
			continue
		}
		line = strings.TrimSuffix(line, "\n")
		for i := range messages {
			if offset := strings.Index(line, messages[i].marker); offset >= 0 {
				marks = append(marks, mark{&messages[i], lineStart, lineStart + len(line), lineStart + offset})
			}
		}
		if len(marks) > limits.LogSamples.Max {
			return nil, limits.LogSamples
		}
	}
	slices.SortFunc(marks, func(a, b mark) int { return a.offset - b.offset })
	return marks, nil
}

// mayBeProse is false of a frame, and so spares most lines of a dump the search for each marker.
func mayBeProse(line string) bool {
	const fewestSpaces = 4 // in any message
	return strings.Count(strings.TrimSpace(line), " ") >= fewestSpaces
}

type reader struct {
	text    string
	samples []Sample
	// offset is the end of the latest line that gave a sample.
	offset int
	// logged is the time of that line's entry.
	logged time.Time
}

// read adds the sample of a mark, if its line is a whole message. The stack trace below it ends by next.
func (r *reader) read(m mark, next int) {
	// A message is short, but its line may be of any length.
	const maxName, maxFigures = 200, 400
	start := max(m.lineStart, m.offset-maxName)
	pool, found := m.message.parse(r.text[start:min(m.lineEnd, m.offset+maxFigures)], m.offset-start)
	if !found {
		return
	}
	pool.Rejection.Place = placeBelow(r.text[m.lineEnd:max(next, m.lineEnd)])

	since := r.text[r.offset:m.lineEnd]
	r.offset = m.lineEnd
	logged, isNewEntry := latestTime(since)
	if isNewEntry {
		r.logged = afterMidnight(r.logged, logged)
	}
	isCause := strings.HasPrefix(strings.TrimSpace(r.text[m.lineStart:m.offset]), "Caused by: ")
	continuesEntry := since == "" || !isNewEntry && (isCause || !r.logged.IsZero())
	if last := len(r.samples) - 1; last >= 0 && continuesEntry && merge(&r.samples[last].Pool, &pool) {
		return
	}
	r.samples = append(r.samples, Sample{Logged: r.logged, Pool: pool})
}

// merge adds to a pool what a later line of the same entry says, and reports whether that line is of the
// same pool. An exception is often logged as a message, as a trace, and as the cause of another exception.
func merge(pool, cause *watch.Pool) bool {
	// Hystrix names the command, and the JDK's exception below has the figures of the command's pool.
	isHystrixCause := pool.Kind == watch.HystrixKind &&
		(cause.Kind == watch.JDKKind || cause.Name == unnamedHystrixPool)
	if pool.Name != cause.Name && !isHystrixCause {
		return false
	}
	merged := *cause
	if pool.Size.Known && !cause.Size.Known {
		merged = *pool
	}
	merged.Name = pool.Name
	merged.Kind = pool.Kind
	merged.Rejection.Place = cmp.Or(pool.Rejection.Place, cause.Rejection.Place)
	*pool = merged
	return true
}

// frameLine captures a frame, without a log's prefix before it or Logback's name of a jar after it.
var frameLine = regexp.MustCompile(`(?:^|\s)at ([^\s(]+\([^()]*\))`)

// placeBelow returns the application's innermost frame in the stack trace that text begins with.
func placeBelow(text string) watch.Frame {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		match := frameLine.FindStringSubmatch(line)
		if match == nil {
			break
		}
		if frame, found := jvmdump.ApplicationFrame(match[1]); found {
			return frame
		}
	}
	return watch.Frame{}
}
