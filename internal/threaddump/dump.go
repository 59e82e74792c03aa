// Package threaddump turns thread dumps, of any runtime, into snapshots.
//
// A [Format] reads text into [Dump] values, and a [Tracker] turns the successive dumps of one process
// into snapshots. Packages jvmdump and godump have the formats. Package dumpfile reads them from
// files, and the probes under internal/attach take them from live processes. Nothing here or below
// uses the network.
package threaddump

import (
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A Format is one way in which a runtime prints its threads. Package dumpfile has the table of formats.
type Format struct {
	// Name follows "expected" in the error for a file that has no dump.
	Name string
	// Markers are texts of which every dump of this format has one. A file that has none is spared the format.
	Markers []string
	// Start returns the offset in a line at which a dump or a thread of this format begins, or -1.
	// What precedes the offset is taken for a log's prefix, and is removed from the lines that follow.
	Start func(line string) int
	// Read returns the dumps of this format in a text, and passes over everything else.
	Read func(text string) ([]Dump, error)
}

// A Dump is every thread of a process at one moment.
type Dump struct {
	// Taken and Uptime are zero if the dump does not state them.
	Taken  time.Time
	Uptime time.Duration
	// Zoned is true if Taken is a true instant. Otherwise Taken is the process's local time, read as UTC.
	Zoned   bool
	Threads []Thread
	// Line is the line of the text at which the dump begins.
	Line int
	// CutAt is the line at which a truncated dump stops, or 0 if the dump is whole.
	CutAt int
	// Caveat has a line on each thing that the dump leaves out, if that could mislead the reader.
	Caveat string
	// Frameless counts the threads that Threads leaves out because they have no frames.
	Frameless int
}

// AddCaveat adds a sentence to the dump's Caveat, unless the sentence is empty or is there already.
func (d *Dump) AddCaveat(sentence string) {
	if !strings.Contains(d.Caveat, sentence) {
		d.Caveat = strings.TrimSpace(d.Caveat + "\n" + sentence)
	}
}

// A Thread is one thread or goroutine of a Dump.
type Thread struct {
	// ID is 0 if the thread cannot be recognised in the next dump.
	ID   int64
	Name string
	// OSID is the kernel's number for the thread, or 0.
	OSID  int64
	Group Group

	Activity
	watch.Traits
	// Stack is shared with the dump's other threads that have the same frames. It has none
	// only if a deadlock report is all that tells of the thread.
	Stack *watch.Stack
	// InStateFor is how long the thread has been in its state, at the least.
	InStateFor time.Duration
	// CPU is the processor time that the thread has used since it started.
	CPU watch.Maybe[time.Duration]
	// WaitCount is how often the thread has blocked or waited. A format without CPU times may have it.
	WaitCount int64
	// Arguments is a digest of the arguments of a goroutine's calls. Go has neither count, and it is the arguments
	// that tell a goroutine's next request from its last.
	Arguments uint32

	// BlockedOn names the lock that a blocked thread waits for. It is empty if the dump does not say.
	BlockedOn string
	// HasTimeout is true if the thread's wait has a time limit.
	HasTimeout bool
	// HeldLocks names the locks that the thread holds, as BlockedOn would name them.
	HeldLocks []string
}

// An Activity is what a thread is doing. Its fields are as in watch.Thread.
type Activity struct {
	State  watch.State
	Reason watch.Reason
	Detail string
	Deaf   bool
}

// WaitingFor returns the activity of a thread that waits for a reason that the rules know.
func WaitingFor(reason watch.Reason) Activity {
	return Activity{State: watch.Waiting, Reason: reason, Detail: reason.String()}
}

// BlockedOn returns the activity of a thread that waits for a lock. An empty name stands for an unknown lock.
func BlockedOn(lock string) Activity {
	if lock == "" {
		lock = "a lock"
	}
	return Activity{State: watch.Blocked, Detail: lock}
}

// A Group identifies the pool of a thread. A thread of no pool has the zero value.
type Group struct {
	// Key is unique in a dump, and the same from dump to dump.
	Key string
	// Name is the display name. FullName is used when two groups share a Name.
	Name, FullName string
	Kind           watch.PoolKind
}

// LibraryKind is the kind of a group that the runtime's own library has started.
const LibraryKind watch.PoolKind = "library"
