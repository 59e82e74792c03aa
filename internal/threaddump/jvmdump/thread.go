// Package jvmdump reads a JVM's thread dumps, as text and as JSON.
package jvmdump

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// A javaThread is what a dump says of a thread, before it is understood.
type javaThread struct {
	threaddump.Thread
	status    string   // of java.lang.Thread.State
	frames    []string // as a stack trace has them
	awaits    string   // the monitor that it wants, or the object that it is parked on
	container string   // its executor, in the JDK's JSON
}

// A builder makes one dump. It works each different stack out only once.
type builder struct {
	threaddump.Dump
	shapes map[string]*shape
	key    []byte
	// origins has an entry for each of Threads.
	origins []origin
	// blocked is the cache of waiters.
	blocked map[waiter]*threaddump.Thread
}

// An origin is what a dump tells of a thread's pool, beyond the thread's name.
type origin struct {
	// queue is the object that an idle worker is parked on.
	queue string
	// executorKnown is true if the dump names the thread's executor.
	executorKnown bool
}

// rootContainer holds the threads of no executor, in the JDK's JSON.
const rootContainer = "<root>"

func (b *builder) finish() threaddump.Dump {
	b.splitNamesakes()
	return b.Dump
}

// add leaves out the JVM's own threads, which have no frames.
func (b *builder) add(j *javaThread) {
	b.key = b.key[:0]
	for _, frame := range j.frames {
		if !isGenerated(frame) {
			b.key = append(append(b.key, frame...), '\n')
		}
	}
	if len(b.key) == 0 {
		return
	}
	s := b.shapes[string(b.key)]
	if s == nil {
		if s = shapeOf(slices.DeleteFunc(j.frames, isGenerated)); b.shapes == nil {
			b.shapes = map[string]*shape{}
		}
		b.shapes[string(b.key)] = s
	}
	t := j.Thread
	t.Stack, t.Wait, t.Group, t.Timed = &s.Stack, s.wait, groupOf(j, s), j.status == "TIMED_WAITING"
	if t.State != watch.Idle && j.status == "BLOCKED" || t.State == watch.Blocked {
		t.Wait = threaddump.Wait{State: watch.Blocked, Detail: cmp.Or(j.awaits, threaddump.UnknownLock)}
	}
	from := origin{executorKnown: j.container != "" && j.container != rootContainer}
	if t.State == watch.Idle && s.executor != "" {
		from.queue = j.awaits
	}
	b.Threads = append(b.Threads, t)
	b.origins = append(b.origins, from)
}

// isGenerated is true of a lambda's hidden frame, whose name differs from run to run.
func isGenerated(frame string) bool { return strings.Contains(frame, "$$Lambda") }

// lockName is short, and the same for a lock's holder as for its waiters.
func lockName(class, identity string) string {
	class = class[strings.LastIndexByte(class, '.')+1:]
	if outer, inner, nested := strings.Cut(class, "$"); nested && strings.HasSuffix(inner, "Sync") {
		class = outer
	}
	return class + "@" + shortIdentity(identity)
}

func shortIdentity(identity string) string {
	return strings.TrimLeft(strings.TrimPrefix(identity, "0x"), "0")
}
