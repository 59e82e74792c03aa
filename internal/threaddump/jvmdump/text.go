package jvmdump

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// Text is the format that HotSpot prints, with the dialects of the tools that list a JVM's threads.
var Text = threaddump.Format{
	Name:    "the text of jstack, jcmd, ThreadInfo or SIGQUIT",
	Markers: []string{`"`, "Thread", " state=", banner},
	Start:   startOfText,
	Read:    ReadText,
}

// A dump's first line begins with banner, and its last with trailer.
const (
	banner  = "Full thread dump"
	trailer = "JNI global ref"
	// vmThread is listed after every Java thread. Before JDK 6 no trailer follows.
	vmThread = "VM Thread"
	// mountedPrefix begins the frames of a virtual thread below those of its carrier, from JDK 24.
	mountedPrefix = "Mounted virtual thread "
)

const (
	// maxNameLines is how many lines a thread's name may span.
	maxNameLines = 100
	// maxPreambleLines is how far above its first thread Thread.dump_to_file has put the time.
	maxPreambleLines = 6
)

const (
	virtualThreadsCaveat = "This JVM uses virtual threads, " +
		"which only jcmd PID Thread.dump_to_file -format=json FILE lists."
	shortStacksCaveat = "ThreadInfo.toString() prints only eight frames of a stack, " +
		"so the application's own method may be missing."
	forcedCaveat = "jstack -F gives neither names nor locks, so no pools show, " +
		"and a thread that waits for a monitor reads as running."
)

// virtualThreadHelpers are the threads that JDK 21 and JDK 25 start along with the first virtual thread.
var virtualThreadHelpers = []string{"VirtualThread-unparker", "VirtualThread-unblocker"}

// exceptionLine matches the first line of an exception that a log has printed.
var exceptionLine = regexp.MustCompile(
	`^(Caused by: |Suppressed: |Exception in thread )|\.[\w$]*(Exception|Error|Throwable)(:|$)`)

// isException spares most lines the pattern, which is slow.
func isException(line string) bool {
	mayBe := strings.Contains(line, ": ") || strings.Contains(line, "Exception") ||
		strings.Contains(line, "Error") || strings.Contains(line, "Throwable")
	return mayBe && exceptionLine.MatchString(line)
}

func startOfText(line string) int {
	if start := startOfHeader(line); start >= 0 {
		return start
	}
	if start := strings.Index(line, banner); start >= 0 && isBanner(line[start:]) {
		return start
	}
	return max(strings.Index(line, reportStart), strings.Index(line, statePrefix))
}

// isBanner tells a banner, which names the JVM if it says anything more, from a log's own words.
func isBanner(line string) bool {
	rest, found := strings.CutPrefix(strings.TrimSpace(line), banner)
	if !found {
		return false
	}
	namesJVM := strings.Contains(rest, "VM") || strings.Contains(rest, "JDK") || strings.Contains(rest, "Java")
	return namesJVM || rest == "" || strings.HasSuffix(rest, ":")
}

// ReadText returns the dumps of the format Text, among any other lines.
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
	return finishAll(r.dumps), nil
}

// A textReader goes through text a line at a time. It looks at neither blank
// lines nor indentation, which tickets and log shippers change.
type textReader struct {
	text string
	// lineStart and lineEnd are the offsets in text of the line being read.
	lineNumber, lineStart, lineEnd int
	// timestamp is the time that ended the latest line outside a thread. HotSpot prints one before the banner.
	timestamp time.Time
	// instant is the latest such time that had a zone, as Thread.dump_to_file's has, and instantLine is its line.
	instant     time.Time
	instantLine int

	dumps       []*builder
	threadCount int // in all the dumps

	// inDump is true from a dump's start up to its trailer.
	inDump  bool
	dialect dialect
	// needsTrailer is true while the dump would be cut off if it ended here.
	needsTrailer bool
	// listedAll is true once vmThread has come.
	listedAll bool
	// lastDumpLine is the number of the latest line that was part of the dump.
	lastDumpLine int
	seen         map[threadIdentity]bool
	// inRepeatedStacks is true in the stacks of a deadlock report whose threads the dump has listed already.
	inRepeatedStacks bool

	inThread bool
	thread   javaThread
	openName openName
}

// A threadIdentity is the same for a thread in each dump. Only a thread that has no ID has the other fields.
type threadIdentity struct {
	id, osID int64
	name     string
}

// identityOf returns the zero value for a thread that cannot be recognised.
func identityOf(thread *javaThread) threadIdentity {
	if thread.ID == 0 && thread.OSID != 0 {
		return threadIdentity{osID: thread.OSID, name: thread.Name}
	}
	return threadIdentity{id: thread.ID}
}

// An openName is the latest line that began with a quote and was no header. It may be a name that has no
// fields after it, or begin a name that has a line break.
type openName struct {
	// lineNumber is 0 if there is no such line.
	lineNumber, offset int
	// traceLength is how many frames the previous thread had before that line.
	traceLength int
	// name is what the line has in quotes, until another line has come.
	name string
}

func (r *textReader) currentDump() *builder { return r.dumps[len(r.dumps)-1] }

func (r *textReader) readLine(line string) {
	bareName := r.openName.name
	r.openName.name = ""
	if bareName != "" && !r.inRepeatedStacks && beginsStack(line) {
		var h header
		h.thread.Name = bareName
		r.beginThread(&h)
	}
	switch {
	case r.closesOpenName(line):
		// Lines of the name may have been taken for frames of the previous thread.
		r.thread.trace = r.thread.trace[:min(r.openName.traceLength, len(r.thread.trace))]
		r.beginThread(new(parseQuotedHeader(strings.TrimSpace(r.text[r.openName.offset:r.lineEnd]))))
	case r.inThread && r.readThreadLine(line):
		r.lastDumpLine = r.lineNumber
	case strings.HasPrefix(line, statePrefix):
		r.readState(line)
	default:
		if h, found := r.headerOf(line); found {
			r.beginThread(&h)
		} else {
			r.readOtherLine(line)
		}
	}
}

// beginsStack reports whether a line can be the first below a thread's header.
func beginsStack(line string) bool {
	frame, found := strings.CutPrefix(line, "at ")
	return found && isFrame(frame) || strings.HasPrefix(line, statePrefix)
}

// headerOf takes no line for a header without quotes in the middle of HotSpot's dump, where it is a log's.
func (r *textReader) headerOf(line string) (h header, found bool) {
	if !mayHaveHeader(line) {
		return header{}, false
	}
	h, found = parseHeader(line)
	if found || r.inDump && r.needsTrailer {
		return h, found
	}
	return parseUnquotedHeader(line)
}

func (r *textReader) readThreadLine(line string) bool {
	if r.thread.readLine(line) {
		if line[0] == '-' && strings.Contains(line, bytecodeMark) { // jhsdb prints no trailer
			r.needsTrailer = false
		}
		return true
	}
	hasBareFrames := r.dialect == plainDialect || r.dialect == pinnedDialect
	return hasBareFrames && r.thread.readBareFrame(line)
}

// readState also begins a thread whose header was not pasted.
func (r *textReader) readState(line string) {
	if !r.inThread || len(r.thread.trace) > 0 {
		r.beginThread(new(namelessHeader(unnamedThread)))
	}
	r.thread.javaState = firstWord(strings.TrimSpace(line[len(statePrefix):]))
	r.lastDumpLine = r.lineNumber
}

// readOtherLine reads a line that neither begins a thread nor is part of the thread's stack.
func (r *textReader) readOtherLine(line string) {
	switch {
	case isBanner(line):
		r.beginDump()
		r.needsTrailer = true
	case strings.HasPrefix(line, trailer):
		r.endThread()
		r.inDump = false
	case line == reportStart:
		r.readReport()
	case line[0] == '"':
		r.openName = openName{lineNumber: r.lineNumber, offset: r.lineStart, traceLength: len(r.thread.trace)}
		r.openName.name = line[1:max(strings.LastIndexByte(line, '"'), 1)]
	case r.inThread && line == "...":
		r.thread.shortened = true
		r.currentDump().AddCaveat(shortStacksCaveat)
	case r.inThread && strings.HasPrefix(line, mountedPrefix):
		r.beginMountedThread(line)
	case r.inThread && isException(line): // the frames that follow are not the thread's
		r.endThread()
	default:
		r.readTime(line)
	}
}

// readTime remembers the time that a line ends in.
func (r *textReader) readTime(line string) {
	r.timestamp = time.Time{}
	switch last := line[len(line)-1]; {
	case isDigit(last):
		r.timestamp, _ = time.Parse(time.DateTime, line[max(0, len(line)-len(time.DateTime)):])
	case last == 'Z':
		if instant, err := time.Parse(time.RFC3339, afterLast(line, ' ')); err == nil {
			r.instant = instant
			r.instantLine = r.lineNumber
		}
	}
}

// closesOpenName reports whether a line is the last of a header whose name has a line break.
func (r *textReader) closesOpenName(line string) bool {
	isOpen := r.openName.lineNumber > 0 && r.lineNumber-r.openName.lineNumber < maxNameLines
	return isOpen && endsQuotedHeader(line) && !isQuotedHeader(line) && !strings.HasPrefix(line, "- ")
}

// readReport gives a deadlock report to the dump that has its threads. Any other report begins a dump.
func (r *textReader) readReport() {
	r.endThread()
	links := parseDeadlock(r.text[r.lineEnd:])
	if len(links) == 0 {
		return
	}
	isKnown := r.dumps != nil && r.currentDump().hasThread(links[0].name)
	onlyReports := r.dumps != nil && r.currentDump().beganWithReport
	r.inRepeatedStacks = isKnown && !onlyReports
	switch {
	case r.inRepeatedStacks:
		r.inDump = false
	case isKnown || !onlyReports:
		r.beginDump()
		r.currentDump().beganWithReport = true
	}
	r.threadCount += len(links)
	r.currentDump().reports = append(r.currentDump().reports, links)
}

func (r *textReader) beginDump() {
	r.endDump()
	r.dumps = append(r.dumps, &builder{Dump: threaddump.Dump{Line: r.lineNumber, Taken: r.timestamp}})
	r.timestamp = time.Time{}
	r.inDump = true
	r.needsTrailer = false
	r.listedAll = false
	r.inRepeatedStacks = false
	r.lastDumpLine = r.lineNumber
	r.seen = map[threadIdentity]bool{}
}

// endDump marks the current dump as cut off if its trailer has not come.
func (r *textReader) endDump() {
	r.endThread()
	if r.inDump && r.needsTrailer && !r.listedAll {
		r.currentDump().CutAt = r.lastDumpLine
	}
}

// beginsDump reports whether a thread is the first of a dump that has no banner.
func (r *textReader) beginsDump(h *header) bool {
	identity := identityOf(&h.thread)
	repeats := identity != threadIdentity{} && r.seen[identity]
	changesDialect := len(r.seen) > 0 && h.dialect != r.dialect
	return !r.inDump || repeats || changesDialect || r.followsPreamble(h)
}

// followsPreamble reports whether a thread is the first below the time that Thread.dump_to_file begins with.
func (r *textReader) followsPreamble(h *header) bool {
	return h.dialect == plainDialect && r.instantLine > 0 && r.lineNumber-r.instantLine <= maxPreambleLines
}

func (r *textReader) beginThread(h *header) {
	r.endThread()
	if r.beginsDump(h) {
		r.beginDump()
	}
	dump := r.currentDump()
	dump.Uptime = max(dump.Uptime, h.elapsed)
	if r.followsPreamble(h) {
		dump.Taken = r.instant
		dump.Zoned = true
	}
	dump.AddCaveat(caveatOf(h))
	r.threadCount++
	r.seen[identityOf(&h.thread)] = true
	r.dialect = h.dialect
	r.needsTrailer = h.fromHotSpot && !dump.beganWithReport
	r.listedAll = r.listedAll || h.thread.Name == vmThread
	r.lastDumpLine = r.lineNumber
	r.instantLine = 0

	r.inThread = true
	h.thread.trace = r.thread.trace[:0]
	r.thread = h.thread
	r.openName = openName{}
}

// caveatOf says what a thread's header shows that its dump leaves out, if that could mislead.
func caveatOf(h *header) string {
	switch {
	case h.dialect == forcedDialect:
		return forcedCaveat
	case h.dialect == plainDialect && h.thread.javaState == "":
		return noLocksCaveat
	case h.fromHotSpot && slices.Contains(virtualThreadHelpers, h.thread.Name):
		return virtualThreadsCaveat
	default:
		return ""
	}
}

// beginMountedThread reads the like of: Mounted virtual thread #28.
func (r *textReader) beginMountedThread(line string) {
	id := afterLast(line, '#')
	h := header{fromHotSpot: true}
	h.thread.ID = parseID(id)
	h.thread.Name = nameOrNumber("", id)
	r.beginThread(&h)
}

func (r *textReader) endThread() {
	if !r.inThread {
		return
	}
	if r.dialect == plainDialect && r.thread.awaited.class == "ReentrantLock" {
		r.currentDump().AddCaveat(noOwnersCaveat)
	}
	r.currentDump().add(&r.thread)
	r.inThread = false
}
