package jvmdump

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// jsonKey matches the first key of the JDK's format, of Actuator's, and of the bare list of Boot 1.
var jsonKey = regexp.MustCompile(`^"(threadDump|threads|threadName)"\s*:`)

// findJSON returns the offset of the first dump in text, and of the end of its first key. It looks
// for the key first, which is many times quicker on a large log than a pattern for the whole.
func findJSON(text string) (start, keyEnd int, found bool) {
	const keyStart, space = `"thread`, " \t\r\n"
	for at := 0; ; at += len(keyStart) {
		skipped := strings.Index(text[at:], keyStart)
		if skipped < 0 {
			return 0, 0, false
		}
		at += skipped
		key := jsonKey.FindStringSubmatch(text[at:])
		before, opens := strings.CutSuffix(strings.TrimRight(text[:at], space), "{")
		if opens && key != nil && key[1] == "threadName" {
			before, opens = strings.CutSuffix(strings.TrimRight(before, space), "[")
		}
		if opens && key != nil {
			return len(before), at + len(key[0]), true
		}
	}
}

// ReadJSON returns the dumps that Thread.dump_to_file or Actuator wrote, among any other text.
func ReadJSON(text string) (dumps []threaddump.Dump, _ error) {
	for read, line, room := 0, 1, limits.DumpThreads.Max; ; {
		start, keyEnd, found := findJSON(text[read:])
		if !found {
			return dumps, nil
		}
		from := read + start
		r := jsonReader{Decoder: json.NewDecoder(strings.NewReader(text[from:])), room: room}
		r.dump.Line = line + strings.Count(text[read:from], "\n")
		var err error
		if text[from] == '[' {
			err = r.readThreads()
		} else {
			err = r.readObject()
		}
		if room = r.room; room < 0 {
			return nil, limits.DumpThreads
		}
		end := max(from+int(r.InputOffset()), read+keyEnd)
		if line, read = line+strings.Count(text[read:end], "\n"), end; err != nil {
			r.dump.CutAt = line
		}
		if len(r.dump.Threads) > 0 {
			dumps = append(dumps, r.dump.finish())
		}
	}
}

// A jsonReader takes one thread at a time, so that a dump that is cut off gives those it has.
type jsonReader struct {
	*json.Decoder
	dump      builder
	container string
	room      int // for more threads
}

func (r *jsonReader) readObject() error {
	for depth := 0; ; {
		token, err := r.Token()
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		case "container":
			err = r.Decode(&r.container)
		case "time":
			var stamp string
			err = r.Decode(&stamp)
			r.dump.Taken, _ = time.Parse(time.RFC3339, stamp) // or it is unknown
			r.dump.Zoned = true
		case "threads":
			err = r.readThreads()
		}
		if err != nil || depth == 0 {
			return err
		}
	}
}

func (r *jsonReader) readThreads() error {
	_, err := r.Token()
	for err == nil && r.More() {
		if r.room--; r.room < 0 {
			return limits.DumpThreads
		}
		var t struct {
			jdkThread
			threadInfo
		}
		switch err = r.Decode(&t); {
		case err != nil:
		case t.StackTrace != nil:
			r.dump.add(t.threadInfo.java())
		default:
			if r.dump.add(t.jdkThread.java(r.container)); t.State == "" {
				r.dump.Caveat = "This dump has no lock data, so a thread that waits for a monitor reads as running."
			} else if strings.Contains(t.ParkBlocker.Object, "ReentrantLock") {
				r.dump.Caveat = "This format does not name the owner of a ReentrantLock, so a deadlock among those needs jstack to show."
			}
		}
	}
	if err == nil {
		_, err = r.Token()
	}
	return err
}

// A jdkThread is of Thread.dump_to_file. JDK 21 gives only its first three fields.
type jdkThread struct {
	TID           json.Number
	Name          string
	Stack         []string
	State         string
	BlockedOn     string
	ParkBlocker   struct{ Object string }
	MonitorsOwned []struct{ Locks []string }
}

func (t *jdkThread) java(container string) *javaThread {
	named := func(object string) string {
		if class, identity, found := strings.Cut(object, "@"); found {
			return lockName(class, identity)
		}
		return ""
	}
	j := &javaThread{status: t.State, frames: t.Stack, awaits: named(cmp.Or(t.BlockedOn, t.ParkBlocker.Object)), container: container}
	j.ID, _ = t.TID.Int64() // or it has none
	j.Name = cmp.Or(t.Name, "#"+t.TID.String())
	for _, monitors := range t.MonitorsOwned {
		for _, lock := range monitors.Locks {
			j.Holds = append(j.Holds, named(lock))
		}
	}
	return j
}

// A threadInfo is Actuator's, from java.lang.management.
type threadInfo struct {
	ThreadName, ThreadState             string
	ThreadID, BlockedCount, WaitedCount int64
	LockInfo                            lockInfo
	LockedMonitors, LockedSynchronizers []lockInfo
	StackTrace                          []struct {
		ClassName, MethodName, FileName string
		LineNumber                      int
		NativeMethod                    bool
	}
}

type lockInfo struct {
	ClassName        string
	IdentityHashCode int64
}

func (l lockInfo) name() string {
	if l.ClassName == "" {
		return ""
	}
	return lockName(l.ClassName, strconv.FormatInt(l.IdentityHashCode, 16))
}

func (t *threadInfo) java() *javaThread {
	j := &javaThread{status: t.ThreadState, awaits: t.LockInfo.name()}
	j.ID, j.Name, j.Wakes = t.ThreadID, t.ThreadName, t.BlockedCount+t.WaitedCount
	for _, lock := range append(t.LockedMonitors, t.LockedSynchronizers...) {
		j.Holds = append(j.Holds, lock.name())
	}
	for _, f := range t.StackTrace {
		place := cmp.Or(f.FileName, "Unknown Source")
		if f.NativeMethod {
			place = "Native Method"
		} else if f.LineNumber > 0 {
			place += fmt.Sprint(":", f.LineNumber)
		}
		j.frames = append(j.frames, f.ClassName+"."+f.MethodName+"("+place+")")
	}
	return j
}
