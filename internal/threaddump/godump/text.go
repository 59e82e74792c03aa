// Package godump reads Go's goroutine dumps, in the format [Text] and as protobuf. Package dumpfile
// calls it for files, and the pprof probe for live processes.
//
// The reader hands each goroutine to a builder, which works out the goroutine's state from the table
// in frames.txt, and its pool from its entry function and its pprof labels.
package godump

import (
	"encoding/json"
	"hash/crc32"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// Text is the format of the goroutine profile with debug=1, which counts the goroutines that are
// alike, and of the traceback that debug=2, SIGQUIT and a panic print, which lists each goroutine.
var Text = threaddump.Format{
	Name:    "a Go goroutine dump",
	Markers: []string{"goroutine"},
	Start:   startOfText,
	Read:    ReadText,
}

const (
	// profileBanner begins a profile with debug=1.
	profileBanner = "goroutine profile: total "
	// leakBanner begins the profile goroutineleak, which has only the goroutines that nothing can wake.
	leakBanner = "goroutineleak profile: total "
	// creatorPrefix begins the last frame of a goroutine in a traceback.
	creatorPrefix = "created by "
	// headerPrefix begins each goroutine of a traceback.
	headerPrefix = "goroutine "
)

var (
	// tracebackHeader captures a goroutine's ID, its status, the minutes that it has waited, and its
	// labels, which one version of Go prints inside the brackets and another after them.
	tracebackHeader = regexp.MustCompile(`^goroutine (\d+) (?:gp=\S+ m=\S+ (?:mp=\S+ )?)?` +
		`\[([^,\]]+?)(?:, (\d+) minutes)?(?:, locked to thread)?(?:, [^{]*?)?` +
		`(?: labels:(\{.*\}))?\](?: (\{.*\}))?:$`)
	// profileHeader begins the goroutines of a profile that have one stack, with their count.
	profileHeader = regexp.MustCompile(`^(\d+) @( 0x[0-9a-f]+)+$`)
)

// leakedMark follows the status of a goroutine that the runtime has found to be leaked.
const leakedMark = " (leaked)"

// statusMarks removes what the runtime adds to a status without changing what the goroutine waits for.
var statusMarks = strings.NewReplacer(leakedMark, "", " (scan)", "", " (durable)", "")

const (
	// pprofLimit is the size at which pprof cuts a dump with debug=2 off, wherever in a line that falls.
	pprofLimit = 64 << 20
	// pprofLimitSlack allows for the last line being unreadable.
	pprofLimitSlack = 4096
)

func startOfText(line string) int {
	if start := max(strings.Index(line, profileBanner), strings.Index(line, leakBanner)); start >= 0 {
		return start
	}
	if start := strings.Index(line, headerPrefix); start >= 0 && matchHeader(strings.TrimSpace(line[start:])) != nil {
		return start
	}
	return -1
}

// matchHeader returns the groups of tracebackHeader, or nil unless a line begins a goroutine of a traceback.
func matchHeader(line string) []string {
	if !strings.HasPrefix(line, headerPrefix) {
		return nil
	}
	return tracebackHeader.FindStringSubmatch(line)
}

// ReadText returns the dumps in text, among any other lines.
func ReadText(text string) ([]threaddump.Dump, error) {
	var r reader
	return r.read(text)
}

// ReadFragment returns the dump of a text that has frames and no header, as when one stack is pasted.
func ReadFragment(text string) ([]threaddump.Dump, error) {
	var r reader
	r.beginGoroutine(&goroutine{count: 1})
	return r.read(text)
}

func (r *reader) read(text string) ([]threaddump.Dump, error) {
	for line := range strings.Lines(text) {
		r.lineNumber++
		r.lineStart = r.lineEnd
		r.lineEnd += len(line)
		if trimmed := strings.TrimSpace(line); trimmed != "" {
			r.readLine(trimmed)
		}
		if max(r.recordCount, len(r.dumps)) > limits.DumpThreads.Max {
			return nil, limits.DumpThreads
		}
	}
	r.endDump()
	var dumps []threaddump.Dump
	listed := 0
	for _, b := range r.dumps {
		dump := b.finish()
		if len(dump.Threads) > 0 || b.onlyLeaks {
			dumps = append(dumps, dump)
		}
		listed += len(dump.Threads)
		if listed > limits.DumpThreads.Max {
			return nil, limits.DumpThreads
		}
	}
	return dumps, nil
}

// A reader goes through a text a line at a time.
type reader struct {
	// lineStart and lineEnd are the offsets in the text of the line being read.
	lineNumber, lineStart, lineEnd int

	dumps []*builder
	// recordCount counts the stacks that all the dumps print.
	recordCount int

	// dumpStart and dumpEnd are the offsets of the current dump so far, and lastDumpLine is its latest line.
	dumpStart, dumpEnd, lastDumpLine int
	// profileTotal is the number of goroutines that a profile's banner states. It is 0 in a traceback.
	profileTotal int
	// addresses has the program counters of the current goroutine of a profile.
	addresses []string

	// current is the goroutine being read, or nil.
	current *goroutine
	// pendingFunction is the function of a frame whose location, on the next line, has yet to be read.
	pendingFunction string
	// awaitsCreator is true until the lines that end a goroutine have come: who created it, and where.
	awaitsCreator bool
}

func (r *reader) currentDump() *builder { return r.dumps[len(r.dumps)-1] }

// extendDump records that the line being read is part of the current dump.
func (r *reader) extendDump() {
	r.lastDumpLine = r.lineNumber
	r.dumpEnd = r.lineEnd
}

func (r *reader) readLine(line string) {
	header := matchHeader(line)
	switch {
	case strings.HasPrefix(line, profileBanner), strings.HasPrefix(line, leakBanner):
		r.beginDump()
		_, total, _ := strings.Cut(line, "total ")
		r.profileTotal, _ = strconv.Atoi(total) // a damaged banner states no total
		r.currentDump().onlyLeaks = strings.HasPrefix(line, leakBanner)
	case header != nil:
		r.beginGoroutine(parseHeader(header))
	case r.profileTotal > 0:
		r.readProfileLine(line)
	default:
		r.readTracebackLine(line)
	}
}

func (r *reader) readTracebackLine(line string) {
	switch {
	case r.current == nil:
	case strings.HasPrefix(line, creatorPrefix):
		r.current.traits.Creator = parseCreator(line)
		r.extendDump()
	case r.current.traits.Creator.Frame.Function != "":
		if isLocation(line) {
			r.current.traits.Creator.Frame.Location = parseLocation(line)
			r.awaitsCreator = false
			r.extendDump()
			r.endGoroutine()
		}
	case r.pendingFunction != "" && isLocation(line):
		r.addFrame(r.pendingFunction, parseLocation(line))
		r.pendingFunction = ""
	case strings.HasSuffix(line, ")"):
		arguments := max(strings.LastIndexByte(line, '('), 0)
		r.pendingFunction = line[:arguments]
		r.current.arguments = crc32.Update(r.current.arguments, crc32.IEEETable, []byte(line[arguments:]))
	}
}

// parseCreator reads the like of: created by main.serve in goroutine 7.
func parseCreator(line string) watch.Creator {
	function, number, _ := strings.Cut(line[len(creatorPrefix):], " in goroutine ")
	id, _ := strconv.ParseInt(number, 10, 64) // Go 1.20 and older print no ID
	return watch.Creator{Frame: watch.Frame{Function: function}, ID: id}
}

// parseLocation shortens "/src/main.go:7 +0x1d" to main.go:7.
func parseLocation(line string) string {
	location, _, _ := strings.Cut(line, " +0x")
	return path.Base(location)
}

// isLocation reports whether a line of a traceback is a file and a line number.
func isLocation(line string) bool {
	hasFile := strings.Contains(line, ".go:") || strings.Contains(line, ".s:")
	return hasFile && !strings.HasSuffix(line, ")")
}

// readProfileLine reads a count, "# labels: {…}", or a frame: "# ADDRESS FUNCTION+OFFSET FILE:LINE".
func (r *reader) readProfileLine(line string) {
	fields := strings.Fields(line)
	switch {
	case profileHeader.MatchString(line):
		r.endGoroutine()
		count, _ := strconv.ParseInt(fields[0], 10, 31) // a count that is too large comes out as maxCount
		r.current = &goroutine{count: int(count)}
		r.addresses = fields[2:]
		r.recordCount++
	case r.current == nil || fields[0] != "#" || len(fields) < 3:
	case fields[1] == "labels:":
		_, text, _ := strings.Cut(line, "labels:")
		r.current.labels = parseLabels(text)
	case len(fields) >= 4:
		function, _, _ := strings.Cut(fields[2], "+0x")
		if len(r.current.frames) == 0 {
			r.current.readHiddenFrames(r.addresses, fields[1])
		}
		r.addFrame(function, path.Base(fields[len(fields)-1]))
	}
}

func (r *reader) beginDump() {
	r.endDump()
	r.dumps = append(r.dumps, newBuilder(r.lineNumber))
	r.profileTotal = 0
	r.awaitsCreator = false
	r.dumpStart = r.lineStart
	r.extendDump()
}

// endDump marks the current dump, if there is one, as cut off if it lacks its end.
func (r *reader) endDump() {
	if r.dumps == nil {
		return
	}
	r.endGoroutine()
	dump := r.currentDump()
	size := r.dumpEnd - r.dumpStart
	atPprofLimit := size > pprofLimit-pprofLimitSlack && size < pprofLimit+pprofLimitSlack
	switch {
	case r.profileTotal == 0 && atPprofLimit:
		dump.CutAt = r.lastDumpLine
		dump.Caveat = "pprof ends a dump with debug=2 at 64 MB. One with debug=1 counts every goroutine."
	case r.awaitsCreator, dump.goroutineCount < r.profileTotal:
		dump.CutAt = r.lastDumpLine
	}
}

// parseHeader reads the groups of tracebackHeader.
func parseHeader(match []string) *goroutine {
	id, _ := strconv.ParseInt(match[1], 10, 64)      // the pattern allows only digits
	minutes, _ := strconv.ParseInt(match[3], 10, 24) // a wait of under a minute is not printed
	return &goroutine{
		id:     id,
		status: statusMarks.Replace(match[2]),
		traits: watch.Traits{Unwakeable: strings.Contains(match[2], leakedMark)},
		count:  1,
		waited: time.Duration(minutes) * time.Minute,
		labels: parseLabels(match[4] + match[5]),
	}
}

// parseLabels reads a JSON object. Any other text has no labels.
func parseLabels(text string) labels {
	var parsed labels
	if text != "" {
		_ = json.Unmarshal([]byte(text), &parsed)
	}
	return parsed
}

// beginGoroutine also begins a dump where one is due. A traceback has no banner, so an ID that
// repeats shows where the next begins.
func (r *reader) beginGoroutine(g *goroutine) {
	r.endGoroutine()
	if r.dumps == nil || r.profileTotal > 0 || g.id != 0 && r.currentDump().ids[g.id] {
		r.beginDump()
	}
	r.current = g
	r.recordCount++
	r.currentDump().ids[g.id] = true
	r.pendingFunction = ""
	r.awaitsCreator = g.id > mainID // nothing created the main goroutine, or the scheduler's own
	r.extendDump()
}

func (r *reader) addFrame(function, location string) {
	r.extendDump()
	r.current.addFrame(function, location)
}

func (r *reader) endGoroutine() {
	if r.current != nil {
		r.currentDump().add(r.current)
	}
	r.current = nil
}
