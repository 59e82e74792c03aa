package jvmdump

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// Javacore is the format that OpenJ9 and IBM's JVM write on SIGQUIT. Each line begins with a tag.
var Javacore = threaddump.Format{
	Name:    "an OpenJ9 javacore",
	Markers: []string{threadTag},
	Start:   startOfJavacore,
	Read:    readJavacore,
}

const (
	sectionTag = "0SECTION"
	threadTag  = "3XMTHREADINFO"
)

var (
	// vmThreadAddress captures the address by which a javacore refers to a thread, after the thread's name.
	vmThreadAddress = regexp.MustCompile(`" (?:J9VMThread:|\((?:J9VMThread:|TID:)?)0x([0-9A-Fa-f]+)`)
	javacoreState   = regexp.MustCompile(`, state:(\w+)`)
	// javacoreID captures the first number of a line, which is the ID of Java or of the kernel.
	javacoreID   = regexp.MustCompile(`:(0x[0-9A-Fa-f]+)`)
	javacoreCPU  = regexp.MustCompile(`total: ([\d.]+) secs`)
	javacoreDate = regexp.MustCompile(`\d{4}/\d\d/\d\d at \d\d:\d\d:\d\d`)
)

func startOfJavacore(line string) int {
	return max(strings.Index(line, sectionTag+" "), strings.Index(line, threadTag+" "))
}

// readJavacore returns the javacores in a text.
func readJavacore(text string) ([]threaddump.Dump, error) {
	r := javacoreReader{frames: map[string]string{}}
	for line := range strings.Lines(text) {
		r.lineNumber++
		tag, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		r.readLine(tag, strings.TrimSpace(rest))
		if max(r.threadCount, len(r.dumps)) > limits.DumpThreads.Max {
			return nil, limits.DumpThreads
		}
	}
	r.endDump()
	return finishAll(r.dumps), nil
}

type javacoreReader struct {
	lineNumber  int
	dumps       []*builder
	threadCount int // in all the dumps
	// frames is the cache of frameOf.
	frames map[string]string

	// dump is nil before the first dump has begun, and thread is nil between threads.
	dump   *builder
	thread *javaThread
	// lastThreadLine is the latest line of the section of threads, or 0 once that section has ended.
	lastThreadLine int
	// seen has the handles of the dump's threads. The thread that took the dump is listed twice.
	seen map[int64]bool

	// monitor is the latest of the section of locks. monitorsWanted has, by handle, what each waiter wants.
	monitor        ownedMonitor
	monitorsWanted map[int64]ownedMonitor
}

type ownedMonitor struct {
	object
	ownerHandle int64
}

func (r *javacoreReader) readLine(tag, text string) {
	isTitle := tag == sectionTag && strings.HasPrefix(text, "TITLE")
	beginsExcerpt := r.dump == nil && (tag == sectionTag || tag == threadTag)
	if isTitle || beginsExcerpt {
		r.beginDump()
	}
	if r.dump == nil {
		return
	}
	switch tag {
	case "1TIDATETIME":
		r.dump.Taken, _ = time.Parse("2006/01/02 at 15:04:05", javacoreDate.FindString(text)) // or it stays unknown
	case "3LKMONOBJECT":
		r.monitor = ownedMonitor{parseJavacoreObject(text), parseHandle(text)}
	case "2LKREGMON": // one of the VM's own monitors
		r.monitor = ownedMonitor{}
	case "3LKWAITER":
		r.monitorsWanted[parseHandle(text)] = r.monitor
	case threadTag:
		r.beginThread(text)
	case sectionTag, "1XMTHDSUMMARY":
		r.endThreads()
	case "NULL":
		if strings.Contains(text, "END OF DUMP") {
			r.endThreads()
		}
	default:
		if r.thread != nil && r.readThreadLine(tag, text) {
			r.lastThreadLine = r.lineNumber
		}
	}
}

func (r *javacoreReader) beginDump() {
	r.endDump()
	r.dump = &builder{Dump: threaddump.Dump{Line: r.lineNumber}}
	r.dumps = append(r.dumps, r.dump)
	r.seen = map[int64]bool{}
	r.monitorsWanted = map[int64]ownedMonitor{}
}

// endDump marks the current dump as cut off if its section of threads has not ended.
func (r *javacoreReader) endDump() {
	if r.dump != nil {
		r.dump.CutAt = r.lastThreadLine
		r.endThreads()
	}
}

func (r *javacoreReader) endThreads() {
	r.endThread()
	r.lastThreadLine = 0
}

// beginThread reads the like of: "main" J9VMThread:0x2A10100, omrthread_t:0x7F00, state:B, prio=5.
func (r *javacoreReader) beginThread(text string) {
	r.endThread()
	r.threadCount++
	r.lastThreadLine = r.lineNumber
	closingQuote := strings.LastIndexByte(text, '"')
	handle := parseHandle(text)
	if closingQuote < 1 || handle != 0 && r.seen[handle] { // an anonymous native thread has no quotes
		return
	}
	r.seen[handle] = true
	monitor := r.monitorsWanted[handle]
	r.thread = &javaThread{handle: handle, awaited: monitor.object, ownerHandle: monitor.ownerHandle}
	r.thread.Name = text[1:closingQuote]
	if submatch(javacoreState, text[closingQuote:]) == "B" {
		r.thread.javaState = blockedState
	}
}

// readThreadLine returns false for a line that tells nothing of the current thread.
func (r *javacoreReader) readThreadLine(tag, text string) bool {
	thread := r.thread
	switch tag {
	case "3XMJAVALTHREAD":
		thread.ID, _ = strconv.ParseInt(submatch(javacoreID, text), 0, 64) // or it stays unknown
	case "3XMTHREADINFO1":
		thread.OSID, _ = strconv.ParseInt(submatch(javacoreID, text), 0, 64) // likewise
	case "3XMCPUTIME":
		thread.CPU = parseDuration(submatch(javacoreCPU, text) + "s")
	case "3XMTHREADBLOCK":
		lock, owner, _ := strings.Cut(text, " Owned by: ")
		thread.awaited = parseJavacoreObject(lock)
		thread.ownerHandle = cmp.Or(parseHandle(owner), thread.ownerHandle)
		if strings.HasPrefix(text, "Waiting on:") {
			thread.released = thread.awaited
		}
	case "4XESTACKTRACE":
		if frame := r.frameOf(text); frame != "" {
			thread.trace = append(thread.trace, frame)
		}
	case "5XESTACKTRACE":
		thread.HeldLocks = append(thread.HeldLocks, parseJavacoreObject(text).name())
	default:
		return false
	}
	return true
}

// frameOf returns the frame of a line of a stack, or nothing for a hidden frame.
func (r *javacoreReader) frameOf(line string) string {
	frame, cached := r.frames[line]
	if !cached {
		if text := strings.TrimPrefix(line, "at "); !isHiddenFrame(text) {
			frame = fromJavacoreFrame(text)
		}
		r.frames[line] = frame
	}
	return frame
}

func (r *javacoreReader) endThread() {
	if r.thread != nil {
		r.dump.add(r.thread)
	}
	r.thread = nil
}

// fromJavacoreFrame rewrites shop/Cart.add(Cart.java:31(Compiled Code)) as shop.Cart.add(Cart.java:31).
func fromJavacoreFrame(frame string) string {
	function, location, _ := strings.Cut(frame, "(")
	location, _, _ = strings.Cut(strings.TrimRight(location, ")"), "(")
	return strings.ReplaceAll(function, "/", ".") + "(" + location + ")"
}

// parseJavacoreObject returns the first object in text, such as shop/Cart@0x00000000E0A00010.
func parseJavacoreObject(text string) object {
	class, address, found := strings.Cut(text, "@")
	if !found {
		return object{}
	}
	if end := strings.IndexAny(address, " ,:/)"); end >= 0 {
		address = address[:end]
	}
	return newObject(afterLast(afterLast(class, ' '), '/'), strings.ToLower(address))
}

// parseHandle returns the address of the thread that text names, or 0.
func parseHandle(text string) int64 {
	handle, _ := strconv.ParseInt(submatch(vmThreadAddress, text), 16, 64)
	return handle
}

// submatch returns what a pattern's first group captures in text, or nothing.
func submatch(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
