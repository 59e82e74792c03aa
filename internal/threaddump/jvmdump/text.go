package jvmdump

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// Banner begins a dump in text.
const Banner = "Full thread dump "

// A textReader goes through jstack's format a line at a time. It looks at neither blank
// lines nor indentation, which tickets and log shippers change.
type textReader struct {
	dumps []*builder
	// open is true from a dump's start up to the line that ends it.
	open bool
	// endless is true for Actuator's dialect, which has no such line.
	endless bool
	ids     map[int64]bool
	all     int // threads, in all the dumps

	thread   javaThread
	inThread bool
	// released is the monitor that the thread waits on, which the dump also calls locked.
	released string
	// quote is the last line that began with a quote and was no header, and so may begin a name
	// that has a line break in it.
	quote openQuote

	text               string
	lineStart, lineEnd int // offsets in text

	stamp        time.Time // the last that a line ended in
	number, last int       // of this line, and of the dump's last
}

type openQuote struct {
	// line is 0 if there is none.
	line, offset int
	// frames is how many the thread before it had by then.
	frames int
}

// mostNameLines is how many lines a thread's name may span.
const mostNameLines = 100

// ReadText returns the dumps in what jstack, jcmd or SIGQUIT wrote, among any other lines.
// A dump that is cut off before its first stack has no threads.
func ReadText(text string) (dumps []threaddump.Dump, _ error) {
	r := textReader{text: fromModifiedUTF8(text)}
	for line := range strings.Lines(r.text) {
		r.number++
		r.lineStart, r.lineEnd = r.lineEnd, r.lineEnd+len(line)
		if line = strings.TrimSpace(line); line != "" {
			r.read(line)
		}
		if max(r.all, len(r.dumps)) > limits.DumpThreads.Max {
			return nil, limits.DumpThreads
		}
	}
	r.end()
	for _, b := range r.dumps {
		if len(b.Threads) > 0 || b.CutAt > 0 {
			dumps = append(dumps, b.finish())
		}
	}
	return dumps, nil
}

func (r *textReader) current() *builder { return r.dumps[len(r.dumps)-1] }

var exception = regexp.MustCompile(`^(Caused by: |Suppressed: |Exception in thread )|\.\w*(Exception|Error|Throwable)(:|$)`)

func (r *textReader) read(line string) {
	switch {
	case r.endsBrokenHeader(line):
		r.thread.frames = r.thread.frames[:min(r.quote.frames, len(r.thread.frames))]
		r.beginThread(strings.TrimSpace(r.text[r.quote.offset:r.lineEnd]))
	case r.inThread && r.readThread(line):
		r.last = r.number
	case IsHeader(line):
		r.beginThread(line)
	case strings.HasPrefix(line, Banner):
		r.begin()
	case strings.HasPrefix(line, "JNI global ref"):
		r.endThread()
		r.open = false
	case line == reportStart && !r.open && r.dumps != nil:
		r.current().readDeadlock(r.text[r.lineEnd:])
	case line[0] == '"':
		r.quote = openQuote{line: r.number, offset: r.lineStart, frames: len(r.thread.frames)}
	case r.inThread && exception.MatchString(line): // its frames, from the log, are not the thread's
		r.endThread()
	default:
		r.stamp, _ = time.Parse(time.DateTime, line[max(0, len(line)-len(time.DateTime)):])
	}
}

func (r *textReader) begin() {
	r.end()
	r.dumps = append(r.dumps, &builder{Dump: threaddump.Dump{Line: r.number, Taken: r.stamp}})
	r.open, r.endless, r.ids = true, false, map[int64]bool{}
	r.stamp, r.last = time.Time{}, r.number
}

func (r *textReader) end() {
	if r.endThread(); r.open && !r.endless {
		r.current().CutAt = r.last
	}
}

// IsHeader reports whether a line begins a thread, and has the whole of its name.
func IsHeader(line string) bool {
	return strings.HasPrefix(line, `"`) && endsHeader(line[1:])
}

// endsBrokenHeader reports whether a line is the last of a header whose name has a line break.
func (r *textReader) endsBrokenHeader(line string) bool {
	return r.quote.line > 0 && r.number-r.quote.line < mostNameLines && endsHeader(line) && !IsHeader(line)
}

// endsHeader reports whether text has the quote that closes a thread's name, and then a header's fields.
func endsHeader(text string) bool {
	if !strings.Contains(text, `"`) {
		return false
	}
	rest := afterLast(text, `"`)
	return strings.Contains(rest, " tid=") || strings.Contains(rest, " prio=") || strings.HasPrefix(rest, " - Thread t@")
}

func (r *textReader) beginThread(header string) {
	r.endThread()
	r.all++
	r.quote = openQuote{}
	quote := strings.LastIndexByte(header, '"')
	t, age := threaddump.Thread{Name: header[1:max(quote, 1)]}, time.Duration(0)
	for field := range strings.FieldsSeq(header[quote+1:]) {
		switch key, value, _ := strings.Cut(strings.Replace(field, ",", ".", 1), "="); { // as some locales write 0,85ms
		case key == "cpu":
			used, err := time.ParseDuration(value)
			t.CPU = watch.Maybe[time.Duration]{Value: used, Known: err == nil}
		case key == "elapsed":
			age, _ = time.ParseDuration(value)
		case key == "nid":
			t.OSID, _ = strconv.ParseInt(value, 0, 64)
		case field[0] == '#' || strings.HasPrefix(field, "t@"):
			t.ID, _ = strconv.ParseInt(strings.TrimLeft(field, "#t@"), 10, 64)
		}
	}
	if !r.open || t.ID != 0 && r.ids[t.ID] {
		r.begin()
	}
	if t.Name == "VirtualThread-unparker" || t.Name == "VirtualThread-unblocker" { // of JDK 21, and of 25
		r.current().Caveat = "This JVM uses virtual threads, which only jcmd PID Thread.dump_to_file -format=json FILE lists."
	}
	r.ids[t.ID], r.endless, r.last = true, strings.Contains(header[quote:], " t@"), r.number
	r.current().Uptime = max(r.current().Uptime, age)
	r.thread, r.inThread, r.released = javaThread{Thread: t, frames: r.thread.frames[:0]}, true, ""
}

func (r *textReader) endThread() {
	if r.inThread {
		r.thread.Holds = slices.DeleteFunc(r.thread.Holds, func(lock string) bool { return lock == r.released })
		r.current().add(&r.thread)
	}
	r.inThread = false
}

// readThread reports whether the line is part of the thread.
func (r *textReader) readThread(line string) bool {
	t := &r.thread
	switch word, rest, _ := strings.Cut(line, " "); word {
	case "at":
		t.frames = append(t.frames, rest)
	case "java.lang.Thread.State:":
		t.status, _, _ = strings.Cut(rest, " ")
	case "-":
		r.readLock(rest)
	default:
		return false
	}
	return true
}

// readLock reads the like of: waiting to lock <0x00000000ff1021f8> (a com.example.Account).
func (r *textReader) readLock(text string) {
	verb, rest, _ := strings.Cut(text, "<")
	address, rest, _ := strings.Cut(rest, "> (a ")
	class, _, found := strings.Cut(rest, ")")
	if !found {
		return
	}
	switch lock := lockName(class, address); strings.ToLower(strings.TrimSpace(verb)) {
	case "locked", "":
		r.thread.Holds = append(r.thread.Holds, lock)
	case "waiting on":
		r.released = lock
	case "waiting to re-lock in wait()":
		r.released, r.thread.awaits = lock, lock
	case "waiting to lock", "parking to wait for":
		r.thread.awaits = lock
	}
}
