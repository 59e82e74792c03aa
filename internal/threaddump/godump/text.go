// Package godump reads Go's goroutine dumps: the profile with debug=1 or debug=2, and what
// SIGQUIT or a panic prints.
package godump

import (
	"encoding/json"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// ProfileBanner begins a dump in which alike goroutines are counted, and have no IDs.
const ProfileBanner = "goroutine profile: total "

var (
	header      = regexp.MustCompile(`^goroutine (\d+) (?:gp=\S+ m=\S+ (?:mp=\S+ )?)?\[([^,\]]+?)(?:, (\d+) minutes)?(?:, locked to thread)?(?:, [^{]*?)?(?: labels:(\{.*\}))?\](?: (\{.*\}))?:$`)
	countHeader = regexp.MustCompile(`^(\d+) @( 0x[0-9a-f]+)+$`)
)

// IsHeader reports whether a line begins a goroutine.
func IsHeader(line string) bool {
	return strings.HasPrefix(line, "goroutine ") && header.MatchString(line)
}

// A goroutine is what a dump says of one, or of count alike.
type goroutine struct {
	id     int64
	count  int
	status string // empty in a profile
	waited time.Duration
	labels struct{ Pool, Worker string }
	frames []watch.Frame
}

type reader struct {
	dumps []*builder
	ids   map[int64]bool
	// total is what a profile's banner promises, or 0 in the other formats.
	total, all int

	current *goroutine
	// function is the line before, which is a frame if this one is its place.
	function     string
	number, last int
	// unfinished is true while the last goroutine lacks the lines that end it: who created it, and where.
	unfinished bool
	// offset is where this line starts in the text, and dumpStart and dumpEnd bound the dump so far.
	offset, dumpStart, dumpEnd int
}

// pprofLimit is the size at which pprof cuts a dump with debug=2 off, wherever in a line that falls.
// limitSlack allows for that line being unreadable.
const (
	pprofLimit = 64 << 20
	limitSlack = 4096
)

// ReadText returns the dumps in text, among any other lines.
func ReadText(text string) (dumps []threaddump.Dump, _ error) {
	var r reader
	for line := range strings.Lines(text) {
		r.number++
		if trimmed := strings.TrimSpace(line); trimmed != "" {
			r.read(trimmed)
		}
		r.offset += len(line)
		if r.last == r.number {
			r.dumpEnd = r.offset
		}
		if r.all > limits.DumpThreads.Max {
			return nil, limits.DumpThreads
		}
	}
	r.end()
	for _, b := range r.dumps {
		if len(b.Threads) > 0 {
			dumps = append(dumps, b.finish())
		}
	}
	return dumps, nil
}

func (r *reader) read(line string) {
	switch {
	case strings.HasPrefix(line, ProfileBanner):
		r.begin()
		r.total, _ = strconv.Atoi(line[len(ProfileBanner):]) // or it has none
	case IsHeader(line):
		r.beginGoroutine(header.FindStringSubmatch(line))
	case r.total > 0:
		r.readProfile(line)
	case r.current == nil:
		if r.unfinished && isPlace(line) { // of its creator
			r.unfinished, r.last = false, r.number
		}
	case strings.HasPrefix(line, "created by "):
		r.endGoroutine()
		r.last = r.number
	case r.function != "" && isPlace(line):
		place, _, _ := strings.Cut(line, " +0x")
		r.addFrame(r.function, place)
		r.function = ""
	case strings.HasSuffix(line, ")"):
		r.function = line[:max(strings.LastIndexByte(line, '('), 0)]
	}
}

func isPlace(line string) bool {
	return (strings.Contains(line, ".go:") || strings.Contains(line, ".s:")) && !strings.HasSuffix(line, ")")
}

func (r *reader) begin() {
	r.end()
	r.dumps = append(r.dumps, &builder{Dump: threaddump.Dump{Line: r.number}})
	r.ids, r.total, r.unfinished = map[int64]bool{}, 0, false
	r.dumpStart, r.last = r.offset, r.number
}

func (r *reader) end() {
	if r.dumps == nil {
		return
	}
	r.endGoroutine()
	dump := r.dumps[len(r.dumps)-1]
	switch size := r.dumpEnd - r.dumpStart; {
	case r.total == 0 && size > pprofLimit-limitSlack && size < pprofLimit+limitSlack:
		dump.CutAt = r.last
		dump.Caveat = "pprof ends a dump with debug=2 at 64 MB. One with debug=1 counts every goroutine."
	case r.unfinished, dump.count < r.total:
		dump.CutAt = r.last
	}
}

func (r *reader) beginGoroutine(parts []string) {
	r.endGoroutine()
	g := &goroutine{count: 1, status: parts[2]}
	g.id, _ = strconv.ParseInt(parts[1], 10, 64) // the pattern has seen to these
	minutes, _ := strconv.ParseInt(parts[3], 10, 24)
	g.waited = time.Duration(minutes) * time.Minute
	if labels := parts[4] + parts[5]; labels != "" {
		_ = json.Unmarshal([]byte(labels), &g.labels) // or it has none
	}
	if r.dumps == nil || r.total > 0 || g.id != 0 && r.ids[g.id] {
		r.begin()
	}
	r.current, r.ids[g.id], r.function, r.last = g, true, "", r.number
	r.unfinished = g.id > 1 // nothing created the main goroutine, or the scheduler's own
	r.all++
}

func (r *reader) readProfile(line string) {
	fields := strings.Fields(line)
	switch {
	case countHeader.MatchString(line):
		r.endGoroutine()
		count, _ := strconv.ParseInt(fields[0], 10, 30) // one too large comes out as the largest
		r.current, r.all = &goroutine{count: int(count)}, r.all+int(count)
	case r.current == nil || fields[0] != "#" || len(fields) < 3:
	case fields[1] == "labels:":
		_ = json.Unmarshal([]byte(line[strings.Index(line, "labels:")+len("labels:"):]), &r.current.labels) // or it has none
	case len(fields) >= 4:
		function, _, _ := strings.Cut(fields[2], "+0x")
		r.addFrame(function, fields[len(fields)-1])
	}
}

func (r *reader) addFrame(function, place string) {
	// Only SIGQUIT shows the runtime's frames, and the compiler's wrappers.
	if r.last = r.number; !strings.HasPrefix(function, "runtime.") && !strings.Contains(function, ".gowrap") {
		r.current.frames = append(r.current.frames, watch.Frame{Function: function, Location: path.Base(place)})
	}
}

func (r *reader) endGoroutine() {
	if r.current != nil {
		r.dumps[len(r.dumps)-1].add(r.current)
	}
	r.current = nil
}
