// Package loglines finds the lines of a log in which a library says that a pool turned work away, and
// reads the pool's state from them. messages.go has the table of such lines. Package dumpfile calls [Read].
package loglines

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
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
		if !mayHaveMarker(line) {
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

// keywords has the first word of each marker that stands between two spaces.
var keywords = func() map[string]bool {
	words := map[string]bool{}
	for i := range messages {
		words[strings.SplitN(messages[i].marker, " ", 3)[1]] = true
	}
	return words
}()

// mayHaveMarker spares most lines of a dump the search for each marker.
func mayHaveMarker(line string) bool {
	for {
		word, rest, found := strings.Cut(line, " ")
		if !found || keywords[word] {
			return found
		}
		line = strings.TrimLeft(rest, " ")
	}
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
	below := r.text[m.lineEnd:max(next, m.lineEnd)]
	isCause := strings.Contains(r.text[start:m.offset], causePrefix)
	pool.Rejection.Place = placeBelow(below)
	if isCause && pool.Rejection.Place == (watch.Frame{}) {
		pool.Rejection.Place = placeAbove(r.text[min(r.offset, m.lineStart):m.lineStart])
	}
	mayHaveRoom := pool.Rejection.Kind == watch.RejectedTimeout && !pool.Size.Known
	if mayHaveRoom && failedToConnect(below) {
		pool.Rejection.Kind = watch.RejectedNoConnection
	}

	since := r.text[r.offset:m.lineEnd]
	r.offset = m.lineEnd
	logged, isNewEntry := latestTime(since)
	if isNewEntry {
		r.logged = afterMidnight(r.logged, logged)
	}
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
