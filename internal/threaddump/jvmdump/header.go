package jvmdump

import (
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// A header is the line that begins a thread in a text dump, such as:
//
//	"main" #1 prio=5 cpu=0.85ms elapsed=12.3s tid=0x7f nid=0x1a runnable
type header struct {
	thread threaddump.Thread
	// elapsed is the thread's age, or 0 if the header does not have it.
	elapsed time.Duration
	// fromActuator is true for Actuator's dialect: "main" - Thread t@1.
	fromActuator bool
}

// isHeader reports whether a line begins a thread, and has the whole of the thread's name.
func isHeader(line string) bool {
	return strings.HasPrefix(line, `"`) && endsHeader(line[1:])
}

// endsHeader reports whether text has the quote that closes a thread's name, and then a header's fields.
func endsHeader(text string) bool {
	if !strings.Contains(text, `"`) {
		return false
	}
	fields := afterLast(text, '"')
	return strings.Contains(fields, " tid=") ||
		strings.Contains(fields, " prio=") ||
		strings.HasPrefix(fields, " - Thread t@")
}

// parseHeader reads a header, which begins with a quote. It leaves a malformed field unknown.
func parseHeader(text string) header {
	closingQuote := strings.LastIndexByte(text, '"')
	fields := text[closingQuote+1:]
	h := header{fromActuator: strings.Contains(fields, " t@")}
	h.thread.Name = text[1:max(closingQuote, 1)]
	for field := range strings.FieldsSeq(fields) {
		key, value, _ := strings.Cut(field, "=")
		switch {
		case key == "cpu":
			h.thread.CPU = parseDuration(value)
		case key == "elapsed":
			h.elapsed = parseDuration(value).Value
		case key == "nid":
			h.thread.OSID, _ = strconv.ParseInt(value, 0, 64)
		case strings.HasPrefix(field, "#"), strings.HasPrefix(field, "t@"):
			h.thread.ID, _ = strconv.ParseInt(strings.TrimLeft(field, "#t@"), 10, 64)
		}
	}
	return h
}

// parseDuration also takes a decimal comma, as in 0,85ms, which the JVM prints in some locales.
func parseDuration(text string) watch.Maybe[time.Duration] {
	duration, err := time.ParseDuration(strings.Replace(text, ",", ".", 1))
	return watch.Maybe[time.Duration]{Value: duration, Known: err == nil}
}
