package jvmdump

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A dialect is one way of printing threads as text. The threads of one dump have one dialect.
type dialect int

const (
	// quotedDialect is that of jstack, and of the tools that imitate it or print a ThreadInfo.
	quotedDialect dialect = iota
	// plainDialect is that of Thread.dump_to_file.
	plainDialect
	// forcedDialect is that of jstack -F, which has no names.
	forcedDialect
	// pinnedDialect is that of -Djdk.tracePinnedThreads.
	pinnedDialect
)

// A header is what the line that begins a thread says.
type header struct {
	dialect dialect
	thread  javaThread
	// elapsed is the thread's age, or 0 if the header does not have it.
	elapsed time.Duration
	// fromHotSpot is true if the JVM itself printed the header, and so will print a trailer.
	fromHotSpot bool
}

// A headerPattern recognises a header that does not begin with a quote.
type headerPattern struct {
	// marker is in every line that pattern matches, and spares the other lines the pattern.
	marker  string
	pattern *regexp.Regexp
	parse   func(match []string) header
}

var headerPatterns = []headerPattern{
	// #31 "worker-1" virtual BLOCKED 2026-01-02T03:04:05.678Z, where JDK 21 stops before the state
	{` "`, regexp.MustCompile(`#(\d+) "(.*)"(?: virtual)?(?: ([A-Z_]+) \d\S+Z)?$`), parsePlainHeader},
	// Thread 4121: (state = IN_NATIVE)
	{": (state = ", regexp.MustCompile(`Thread (?:t@)?(\d+): \(state = \w+\)$`), parseForcedHeader},
	// Thread[#41,ForkJoinPool-1-worker-1,5,CarrierThreads]
	{",CarrierThreads]", regexp.MustCompile(`Thread\[#\d+,(.*),\d+,CarrierThreads\]$`), parseCarrierHeader},
	// VirtualThread[#22,name]/runnable@ForkJoinPool-1-worker-1 reason:MONITOR
	{" reason:", regexp.MustCompile(`VirtualThread\[(#\d+)(?:,(.*))?\]/\S+ reason:\w+$`), parsePinnedHeader},
}

// unquotedHeader matches the header of Dropwizard Metrics 3, which has no quotes.
var unquotedHeader = regexp.MustCompile(`^(.*)( id=\d+ state=(?:RUNNABLE|BLOCKED|WAITING|TIMED_WAITING)\b.*)`)

// startOfHeader returns the offset of the header that a line ends in, or -1.
func startOfHeader(line string) int {
	if !mayHaveHeader(line) {
		return -1
	}
	if quote := strings.IndexByte(line, '"'); quote >= 0 && isQuotedHeader(line[quote:]) {
		return quote
	}
	for _, p := range headerPatterns {
		if !strings.Contains(line, p.marker) {
			continue
		}
		if match := p.pattern.FindStringIndex(strings.TrimRight(line, " \t\n")); match != nil {
			return match[0]
		}
	}
	return -1
}

// mayHaveHeader spares most lines the search for each kind of header, all of which have a field or a number.
func mayHaveHeader(line string) bool {
	return strings.Contains(line, "=") || strings.Contains(line, "#") || strings.Contains(line, "@")
}

// parseHeader reads a line that is nothing but a header.
func parseHeader(line string) (h header, found bool) {
	if isQuotedHeader(line) {
		return parseQuotedHeader(line), true
	}
	for _, p := range headerPatterns {
		if !strings.Contains(line, p.marker) {
			continue
		}
		if match := p.pattern.FindStringSubmatch(line); match != nil && match[0] == line {
			return p.parse(match), true
		}
	}
	return header{}, false
}

func parseUnquotedHeader(line string) (h header, found bool) {
	if !strings.Contains(line, " state=") {
		return header{}, false
	}
	match := unquotedHeader.FindStringSubmatch(line)
	if match == nil {
		return header{}, false
	}
	return parseQuotedHeader(`"` + match[1] + `"` + match[2]), true
}

func parsePlainHeader(match []string) header {
	h := header{dialect: plainDialect}
	h.thread.ID = parseID(match[1])
	h.thread.Name = nameOrNumber(match[2], match[1])
	h.thread.javaState = match[3]
	return h
}

// parseForcedHeader drops the state, which is the VM's own. There BLOCKED means any wait, or a safepoint.
func parseForcedHeader(match []string) header {
	h := namelessHeader("thread " + match[1])
	h.dialect = forcedDialect
	h.thread.OSID = parseID(match[1])
	return h
}

func parseCarrierHeader(match []string) header {
	return pinnedHeader("a virtual thread on " + match[1])
}

func parsePinnedHeader(match []string) header {
	return pinnedHeader(nameOrNumber(match[2], strings.TrimPrefix(match[1], "#")))
}

// pinnedHeader gives the thread no ID, because each trace is an event, and one thread may have several.
func pinnedHeader(name string) header {
	h := namelessHeader(name)
	h.dialect = pinnedDialect
	h.thread.Pinned = true
	return h
}

// namelessHeader returns the header of a thread whose label says nothing of its pool.
func namelessHeader(label string) header {
	h := header{thread: javaThread{poolUnknown: true}}
	h.thread.Name = label
	return h
}

// nameOrNumber names a thread that has no name, as most virtual threads have none, by its ID.
func nameOrNumber(name, id string) string {
	if name == "" {
		return "#" + id
	}
	return name
}

// isQuotedHeader reports whether a line begins a thread, and has the whole of the thread's name in quotes.
func isQuotedHeader(line string) bool {
	return strings.HasPrefix(line, `"`) && endsQuotedHeader(line[1:])
}

// endsQuotedHeader reports whether text has the quote that closes a thread's name, and then a header's fields.
func endsQuotedHeader(text string) bool {
	if !strings.Contains(text, `"`) {
		return false
	}
	fields := afterLast(text, '"')
	return strings.Contains(fields, " tid=") ||
		strings.Contains(fields, " prio=") ||
		strings.HasPrefix(fields, " - Thread t@") ||
		strings.HasPrefix(strings.TrimPrefix(fields, " daemon"), " Id=") ||
		strings.HasPrefix(fields, " id=") && strings.Contains(fields, " state=")
}

// parseQuotedHeader reads a header such as one of these. It leaves a malformed field unknown.
//
//	"main" #1 prio=5 cpu=0.85ms elapsed=12.3s tid=0x7f nid=0x1a runnable
//	"main" - Thread t@1
//	"main" prio=5 Id=1 BLOCKED on java.lang.Object@27973e9b owned by "other" Id=14
//	"main" id=1 state=RUNNABLE
func parseQuotedHeader(text string) header {
	h := header{dialect: quotedDialect}
	text, h.thread.ownerHandle = cutOwner(text)
	closingQuote := strings.LastIndexByte(text, '"')
	h.thread.Name = text[1:max(closingQuote, 1)]
	fields := text[closingQuote+1:]
	for field := range strings.FieldsSeq(fields) {
		h.readField(field)
	}
	if strings.Contains(fields, " waiting for monitor entry") { // before JDK 6, nothing else gives the state
		h.thread.javaState = blockedState
	}
	h.thread.inObjectWait = strings.Contains(fields, " in Object.wait()")
	if _, rest, found := strings.Cut(fields, " on "); found && !h.fromHotSpot {
		h.thread.awaited = parseObject(firstWord(rest))
	}
	h.thread.handle = h.thread.ID
	return h
}

func (h *header) readField(field string) {
	key, value, _ := strings.Cut(field, "=")
	switch key {
	case "cpu":
		h.thread.CPU = parseDuration(value)
	case "elapsed":
		h.elapsed = parseDuration(value).Value
	case "nid":
		h.thread.OSID, _ = strconv.ParseInt(value, 0, 64) // a debugger's dump has nid=NA
		h.fromHotSpot = h.fromHotSpot || h.thread.OSID != 0
	case "Id", "id":
		h.thread.ID = parseID(value)
	case "state":
		h.thread.javaState = value
	case runnableState, "WAITING", blockedState, timedWaitingState:
		h.thread.javaState = key
	}
	if id, found := strings.CutPrefix(field, "#"); found {
		h.thread.ID = parseID(id)
		h.fromHotSpot = true
	}
	if id, found := strings.CutPrefix(field, "t@"); found {
		h.thread.ID = parseID(id)
	}
}

// cutOwner removes the like of `owned by "other" Id=14` from the end of a line, and returns the owner's ID or 0.
func cutOwner(line string) (rest string, ownerID int64) {
	rest, owner, found := strings.Cut(line, "owned by ")
	if !found {
		return line, 0
	}
	for _, mark := range []string{" Id=", " id=", " t@"} {
		// A thread's own name may have those words, but then no quote has closed the name.
		if at := strings.LastIndex(owner, mark); at >= 0 && strings.Count(rest, `"`) != 1 {
			return rest, parseID(firstWord(owner[at+len(mark):]))
		}
	}
	return line, 0
}

// parseID returns 0, which is no thread's ID, for a malformed number.
func parseID(text string) int64 {
	id, _ := strconv.ParseInt(text, 10, 64)
	return id
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}

// parseDuration also takes a decimal comma, as in 0,85ms, which the JVM prints in some locales.
func parseDuration(text string) watch.Maybe[time.Duration] {
	duration, err := time.ParseDuration(strings.Replace(text, ",", ".", 1))
	return watch.Maybe[time.Duration]{Value: duration, Known: err == nil}
}
