package jvmdump

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// Text is the format that HotSpot prints, and that Actuator imitates.
var Text = threaddump.Format{
	Name:  "the text of jstack, jcmd Thread.print or SIGQUIT",
	Start: startOfText,
	Read:  ReadText,
}

// A dump's first line begins with banner, and its last with trailer.
const (
	banner  = "Full thread dump "
	trailer = "JNI global ref"
)

// maxNameLines is how many lines a thread's name may span.
const maxNameLines = 100

const virtualThreadsCaveat = "This JVM uses virtual threads, " +
	"which only jcmd PID Thread.dump_to_file -format=json FILE lists."

// virtualThreadHelpers are the threads that JDK 21 and JDK 25 start along with the first virtual thread.
var virtualThreadHelpers = []string{"VirtualThread-unparker", "VirtualThread-unblocker"}

// exceptionLine matches the first line of an exception that a log has printed in the middle of a dump.
var exceptionLine = regexp.MustCompile(
	`^(Caused by: |Suppressed: |Exception in thread )|\.\w*(Exception|Error|Throwable)(:|$)`)

func startOfText(line string) int {
	if quote := strings.IndexByte(line, '"'); quote >= 0 && isHeader(line[quote:]) {
		return quote
	}
	if start := strings.Index(line, banner+"OpenJDK"); start >= 0 {
		return start
	}
	return strings.Index(line, banner+"Java")
}

// ReadText returns the dumps in what jstack, jcmd or SIGQUIT wrote, among any other lines.
// A dump that is cut off before its first stack has no threads.
func ReadText(text string) ([]threaddump.Dump, error) {
	r := textReader{text: fromModifiedUTF8(text)}
	for line := range strings.Lines(r.text) {
		r.lineNumber++
		r.lineStart = r.lineEnd
		r.lineEnd += len(line)
		if trimmed := strings.TrimSpace(line); trimmed != "" {
			r.readLine(trimmed)
		}
		if max(r.threadCount, len(r.dumps)) > limits.DumpThreads.Max {
			return nil, limits.DumpThreads
		}
	}
	r.endDump()
	var dumps []threaddump.Dump
	for _, b := range r.dumps {
		if len(b.Threads) > 0 || b.CutAt > 0 {
			dumps = append(dumps, b.finish())
		}
	}
	return dumps, nil
}

// A textReader goes through jstack's format a line at a time. It looks at neither blank
// lines nor indentation, which tickets and log shippers change.
type textReader struct {
	text string
	// lineStart and lineEnd are the offsets in text of the line being read.
	lineNumber, lineStart, lineEnd int
	// timestamp is the time that ended the latest line outside a thread. HotSpot prints one before the banner.
	timestamp time.Time

	dumps       []*builder
	threadCount int // in all the dumps

	// inDump is true from a dump's start up to its trailer.
	inDump bool
	// needsTrailer is false for Actuator's dialect, which has none.
	needsTrailer bool
	// lastDumpLine is the number of the latest line that was part of the dump.
	lastDumpLine int
	seenIDs      map[int64]bool

	inThread bool
	thread   javaThread
	// releasedMonitor is the monitor on which the thread called wait. The dump lists it as locked too.
	releasedMonitor string
	openName        openName
}

// An openName is the latest line that began with a quote and was no header. It may begin the name of
// a thread that has a line break in its name.
type openName struct {
	// lineNumber is 0 if there is no such line.
	lineNumber, offset int
	// traceLength is how many frames the previous thread had before that line.
	traceLength int
}

func (r *textReader) currentDump() *builder { return r.dumps[len(r.dumps)-1] }

func (r *textReader) readLine(line string) {
	switch {
	case r.closesOpenName(line):
		// Lines of the name may have been taken for frames of the previous thread.
		r.thread.trace = r.thread.trace[:min(r.openName.traceLength, len(r.thread.trace))]
		r.beginThread(strings.TrimSpace(r.text[r.openName.offset:r.lineEnd]))
	case r.inThread && r.readThreadLine(line):
		r.lastDumpLine = r.lineNumber
	case isHeader(line):
		r.beginThread(line)
	case strings.HasPrefix(line, banner):
		r.beginDump()
	case strings.HasPrefix(line, trailer):
		r.endThread()
		r.inDump = false
	case line == reportStart && !r.inDump && r.dumps != nil:
		r.currentDump().readDeadlock(r.text[r.lineEnd:])
	case line[0] == '"':
		r.openName = openName{lineNumber: r.lineNumber, offset: r.lineStart, traceLength: len(r.thread.trace)}
	case r.inThread && exceptionLine.MatchString(line): // the frames that follow are not the thread's
		r.endThread()
	default:
		r.timestamp = timeAtEndOf(line)
	}
}

// timeAtEndOf returns the zero time unless a line ends in a date and a time.
func timeAtEndOf(line string) time.Time {
	end := line[max(0, len(line)-len(time.DateTime)):]
	timestamp, _ := time.Parse(time.DateTime, end)
	return timestamp
}

// closesOpenName reports whether a line is the last of a header whose name has a line break.
func (r *textReader) closesOpenName(line string) bool {
	isOpen := r.openName.lineNumber > 0 && r.lineNumber-r.openName.lineNumber < maxNameLines
	return isOpen && endsHeader(line) && !isHeader(line)
}

func (r *textReader) beginDump() {
	r.endDump()
	r.dumps = append(r.dumps, &builder{Dump: threaddump.Dump{Line: r.lineNumber, Taken: r.timestamp}})
	r.timestamp = time.Time{}
	r.inDump = true
	r.needsTrailer = true
	r.lastDumpLine = r.lineNumber
	r.seenIDs = map[int64]bool{}
}

// endDump marks the current dump as cut off if its trailer has not come.
func (r *textReader) endDump() {
	r.endThread()
	if r.inDump && r.needsTrailer {
		r.currentDump().CutAt = r.lastDumpLine
	}
}

// beginThread also begins a dump that has no banner. An ID that repeats shows where such a dump begins.
func (r *textReader) beginThread(headerText string) {
	r.endThread()
	h := parseHeader(headerText)
	if !r.inDump || h.thread.ID != 0 && r.seenIDs[h.thread.ID] {
		r.beginDump()
	}
	dump := r.currentDump()
	dump.Uptime = max(dump.Uptime, h.elapsed)
	if slices.Contains(virtualThreadHelpers, h.thread.Name) {
		dump.Caveat = virtualThreadsCaveat
	}
	r.threadCount++
	r.seenIDs[h.thread.ID] = true
	r.needsTrailer = !h.fromActuator
	r.lastDumpLine = r.lineNumber

	r.inThread = true
	r.thread = javaThread{Thread: h.thread, trace: r.thread.trace[:0]}
	r.releasedMonitor = ""
	r.openName = openName{}
}

func (r *textReader) endThread() {
	if !r.inThread {
		return
	}
	isReleased := func(lock string) bool { return lock == r.releasedMonitor }
	r.thread.HeldLocks = slices.DeleteFunc(r.thread.HeldLocks, isReleased)
	r.currentDump().add(&r.thread)
	r.inThread = false
}

// readThreadLine reads a frame, a state or a lock of the current thread. It returns false for any other line.
func (r *textReader) readThreadLine(line string) bool {
	word, rest, _ := strings.Cut(line, " ")
	switch word {
	case "at":
		r.thread.trace = append(r.thread.trace, rest)
	case "java.lang.Thread.State:":
		r.thread.javaState, _, _ = strings.Cut(rest, " ")
	case "-":
		r.readLock(rest)
	default:
		return false
	}
	return true
}

// readLock reads the like of: waiting to lock <0x00000000ff1021f8> (a com.example.Account).
func (r *textReader) readLock(text string) {
	if class, found := strings.CutPrefix(text, "waiting on the Class initialization monitor for "); found {
		r.thread.AwaitsClass = class
		return
	}
	verb, rest, _ := strings.Cut(text, "<")
	address, rest, _ := strings.Cut(rest, "> (a ")
	class, _, found := strings.Cut(rest, ")")
	if !found {
		return
	}
	lock := newObject(class, address)
	switch strings.ToLower(strings.TrimSpace(verb)) {
	case "locked", "": // jstack -l lists the owned synchronisers with no verb
		r.thread.HeldLocks = append(r.thread.HeldLocks, lock.name())
	case "waiting on":
		r.releasedMonitor = lock.name()
	case "waiting to re-lock in wait()":
		r.releasedMonitor = lock.name()
		r.thread.awaited = lock
	case "waiting to lock", "parking to wait for":
		r.thread.awaited = lock
	}
}
