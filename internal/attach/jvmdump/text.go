package jvmdump

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/threads"
	"github.com/pooltop/pooltop/internal/limits"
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
	// byName and blamer are for the JVM's own report of deadlocks, which follows a dump.
	byName map[string]*threads.Thread
	blamer string

	stamp        time.Time // the last that a line ended in
	number, last int       // of this line, and of the dump's last
}

// ReadText returns the dumps in what jstack, jcmd or SIGQUIT wrote, among any other lines.
func ReadText(text string) (dumps []threads.Dump, _ error) {
	var r textReader
	for line := range strings.Lines(text) {
		if r.number++; strings.TrimSpace(line) != "" {
			r.read(strings.TrimSpace(line))
		}
		if max(r.all, len(r.dumps)) > limits.DumpThreads.Max {
			return nil, limits.DumpThreads
		}
	}
	r.end()
	for _, b := range r.dumps {
		if len(b.Threads) > 0 {
			dumps = append(dumps, b.Dump)
		}
	}
	return dumps, nil
}

func (r *textReader) current() *builder { return r.dumps[len(r.dumps)-1] }

var exception = regexp.MustCompile(`^(Caused by: |Suppressed: |Exception in thread )|\.\w*(Exception|Error|Throwable)(:|$)`)

func (r *textReader) read(line string) {
	switch {
	case r.inThread && r.readThread(line):
		r.last = r.number
	case IsHeader(line):
		r.beginThread(line)
	case strings.HasPrefix(line, Banner):
		r.begin()
	case strings.HasPrefix(line, "JNI global ref"):
		r.endThread()
		r.open = false
	case !r.open && r.dumps != nil && r.readBlame(line):
	case r.inThread && exception.MatchString(line): // its frames, from the log, are not the thread's
		r.endThread()
	default:
		r.stamp, _ = time.Parse(time.DateTime, line[max(0, len(line)-len(time.DateTime)):])
	}
}

func (r *textReader) begin() {
	r.end()
	r.dumps, r.open, r.ids, r.byName = append(r.dumps, &builder{}), true, map[int64]bool{}, nil
	r.current().Taken, r.stamp = r.stamp, time.Time{}
}

func (r *textReader) end() {
	if r.endThread(); r.open && !r.endless {
		r.current().CutAt = r.last
	}
}

// IsHeader reports whether a line begins a thread.
func IsHeader(line string) bool {
	if !strings.HasPrefix(line, `"`) {
		return false
	}
	rest := afterLast(line, `"`)
	return strings.Contains(rest, " tid=") || strings.Contains(rest, " prio=") || strings.HasPrefix(rest, " - Thread t@")
}

func (r *textReader) beginThread(header string) {
	r.endThread()
	r.all++
	quote := strings.LastIndexByte(header, '"')
	t, age := threads.Thread{Name: header[1:max(quote, 1)]}, time.Duration(0)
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
	if t.Name == "VirtualThread-unparker" {
		r.current().Lacks = "This JVM uses virtual threads, which only jcmd PID Thread.dump_to_file -format=json FILE lists."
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

// readBlame takes the owners of deadlocked ReentrantLocks, which only jstack -l tells otherwise.
func (r *textReader) readBlame(line string) bool {
	if strings.HasPrefix(line, `"`) && strings.HasSuffix(line, `":`) {
		r.blamer = strings.TrimSuffix(line[1:], `":`)
		return true
	}
	name, blames := strings.CutPrefix(line, `which is held by "`)
	if blames && r.byName == nil {
		r.byName = map[string]*threads.Thread{}
		for i := range r.current().Threads {
			if t := &r.current().Threads[i]; t.State == watch.Blocked {
				r.byName[t.Name] = t
			}
		}
	}
	if waiter, owner := r.byName[r.blamer], r.byName[strings.TrimSuffix(name, `"`)]; blames && waiter != nil && owner != nil && owner != waiter {
		owner.Holds = append(owner.Holds, waiter.Detail)
	}
	return blames
}
