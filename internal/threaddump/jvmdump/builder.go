// Package jvmdump reads a JVM's thread dumps, in the formats [Text], [JSON] and [Javacore]. Package dumpfile
// calls it for files, and the hotspot and actuator probes for live processes.
//
// Each reader hands each thread to a builder, which works out the thread's state from the table in
// frames.txt, and its pool from its name.
package jvmdump

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// A javaThread is what a dump says of a thread, before its stack is classified.
type javaThread struct {
	threaddump.Thread
	// javaState is a java.lang.Thread.State, such as BLOCKED.
	javaState string
	// trace has the lines of the stack trace, innermost first.
	trace []string
	// awaited is the monitor that the thread wants, or the object that it is parked on.
	awaited object
	// released is the monitor on which the thread called wait. A dump may list it as locked too.
	released object
	// handle is the number by which the dump refers to the thread, and ownerHandle is that of the
	// thread that holds awaited. Each is 0 if the dump does not say.
	handle, ownerHandle int64
	// inObjectWait is true if HotSpot's header says so, as it also does of a thread that waits for a class.
	inObjectWait bool
	// poolUnknown is true if the thread's name is only a label.
	poolUnknown bool
	// shortened is true if the dump has left out the outer frames, which would show the executor.
	shortened bool
	// container is the thread's executor. Only the JDK's JSON has it.
	container string
}

// The values of javaState that tell more than the frames do.
const (
	runnableState     = "RUNNABLE"
	blockedState      = "BLOCKED"
	timedWaitingState = "TIMED_WAITING"
)

// firstOSID is added to the kernel's number of a thread that has no other ID. It is above any ID of Java's.
const firstOSID = 1 << 40

// rootContainer holds the threads of no executor, in the JDK's JSON.
const rootContainer = "<root>"

// A builder collects the threads of one dump.
type builder struct {
	threaddump.Dump
	// hints has an entry for each of Threads.
	hints []threadHints
	// stacks has each different stack, so that it is classified only once. stackKey is a buffer for its keys.
	stacks   map[string]*classifiedStack
	stackKey []byte

	// reports has the links of each deadlock that the JVM has reported.
	reports [][]deadlockLink
	// beganWithReport is true if no list of threads came before the first report.
	beganWithReport bool
	// names is the cache of hasThread, for the first namesIndexed of Threads.
	names        map[string]bool
	namesIndexed int
}

// threadHints is what a dump says of a thread that matters only once all its threads are known.
type threadHints struct {
	// These are as in javaThread.
	awaited             object
	handle, ownerHandle int64
	container           string
	shortened           bool
	// awaitsTask is true for an executor's idle worker, whose awaited object stands for the executor's queue.
	awaitsTask bool
	// numbered is true if the thread's name has a worker's number.
	numbered bool
	// initialising is as in classifiedStack.
	initialising []string
}

// add adds a thread, or only counts a thread that has no frames. It may modify java's slices.
func (b *builder) add(java *javaThread) {
	stack := b.intern(java.trace)
	if len(stack.Frames) == 0 {
		b.Frameless++
		return
	}
	if java.awaitsUnnamedClass(stack) {
		java.AwaitsClass = unnamedClass
	}
	thread := java.Thread
	if thread.ID == 0 && thread.OSID != 0 {
		thread.ID = firstOSID + thread.OSID
	}
	thread.Stack = &stack.Stack
	thread.Activity, thread.BlockedOn = java.activityIn(stack)
	thread.HeldLocks = java.heldLocksIn(stack)
	thread.HasTimeout = java.javaState == timedWaitingState
	thread.Pinned = thread.Pinned || stack.pinned
	thread.Carrier = stack.carrier
	group, numbered := groupOf(java, stack.executor)
	thread.Group = group
	b.Threads = append(b.Threads, thread)
	b.hints = append(b.hints, threadHints{
		awaited:      java.awaited,
		handle:       java.handle,
		ownerHandle:  java.ownerHandle,
		container:    java.container,
		shortened:    java.shortened,
		awaitsTask:   thread.State == watch.Idle && stack.executor != "",
		numbered:     numbered,
		initialising: stack.initialising,
	})
}

// activityIn adds what the dump says of a thread to what the thread's stack says.
func (t *javaThread) activityIn(stack *classifiedStack) (_ threaddump.Activity, blockedOn string) {
	state := stack.activity.State
	switch {
	case t.AwaitsClass != "":
		blockedOn = initialisationOf(t.AwaitsClass)
	case state == watch.Blocked, t.javaState == blockedState && state != watch.Idle:
		blockedOn = t.awaited.name()
	case t.Pinned && state == watch.Running: // a short trace has only the frames that hold monitors
		return awaitsSignal, ""
	default:
		return stack.activity, ""
	}
	return threaddump.BlockedOn(blockedOn), blockedOn
}

func (t *javaThread) heldLocksIn(stack *classifiedStack) []string {
	held := t.HeldLocks
	if len(held) > 0 {
		released := t.released.name()
		held = slices.DeleteFunc(held, func(lock string) bool { return lock == released })
	}
	for _, class := range stack.initialising {
		held = append(held, initialisationOf(class))
	}
	return held
}

// intern returns the same value for every trace that has the same lines, apart from hidden frames.
func (b *builder) intern(trace []string) *classifiedStack {
	b.stackKey = b.stackKey[:0]
	for _, line := range trace {
		b.stackKey = append(b.stackKey, line...)
		b.stackKey = append(b.stackKey, '\n')
	}
	if stack := b.stacks[string(b.stackKey)]; stack != nil {
		return stack
	}
	if b.stacks == nil {
		b.stacks = map[string]*classifiedStack{}
	}
	key := string(b.stackKey)
	var stack *classifiedStack
	switch {
	case slices.ContainsFunc(trace, isHiddenFrame):
		stack = b.intern(slices.DeleteFunc(trace, isHiddenFrame))
	case len(trace) == 0:
		stack = &classifiedStack{}
	default:
		stack = classify(frameTable, trace)
	}
	b.stacks[key] = stack
	return stack
}

// finish returns the dump, once all its threads have been added.
func (b *builder) finish() threaddump.Dump {
	b.applyClassWaits()
	b.applyOwners()
	b.applyReports()
	b.joinShortened()
	b.joinByInnerNumber()
	b.splitPools()
	return b.Dump
}

// finishAll returns the dumps that have threads or are cut off.
func finishAll(builders []*builder) []threaddump.Dump {
	var dumps []threaddump.Dump
	for _, b := range builders {
		if dump := b.finish(); len(dump.Threads) > 0 || dump.CutAt > 0 {
			dumps = append(dumps, dump)
		}
	}
	return dumps
}

// applyOwners gives each lock to the thread that a waiter names as its owner. The owner's own lines may
// not list the lock, as when they were cut short.
func (b *builder) applyOwners() {
	awaited := map[int64][]string{}
	for i, hints := range b.hints {
		if lock := b.Threads[i].BlockedOn; lock != "" && hints.ownerHandle != 0 {
			awaited[hints.ownerHandle] = append(awaited[hints.ownerHandle], lock)
		}
	}
	for i, hints := range b.hints {
		if locks := awaited[hints.handle]; locks != nil {
			owner := &b.Threads[i]
			owner.HeldLocks = slices.Compact(slices.Sorted(slices.Values(append(owner.HeldLocks, locks...))))
			delete(awaited, hints.handle)
		}
	}
}

// isHiddenFrame reports whether a line is a frame of a class that the runtime made, such as a lambda's.
// The name of such a class ends in a slash and an address or a number, which differ from run to run.
func isHiddenFrame(line string) bool {
	function, _, _ := strings.Cut(line, "(")
	name := afterLast(function, '/')
	return name != "" && isDigit(name[0]) || strings.Contains(function, "$$Lambda")
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// An object is a Java object that threads lock or park on. The zero value is an unknown object.
type object struct {
	// class has no package, and identity is an address or a hash code, in hexadecimal.
	class, identity string
}

// newObject gives a lock the same value whether its holder or a waiter names it. A lock's inner
// synchroniser, such as ReentrantLock$NonfairSync, stands for the lock itself.
func newObject(class, identity string) object {
	class = afterLast(class, '.')
	if outer, inner, nested := strings.Cut(class, "$"); nested && strings.HasSuffix(inner, "Sync") {
		class = outer
	}
	return object{class: class, identity: shortIdentity(identity)}
}

// name returns the like of ReentrantLock@ff1021f8, or nothing for an unknown object.
func (o object) name() string {
	if o == (object{}) {
		return ""
	}
	return o.class + "@" + o.identity
}

// shortIdentity shortens 0x00000000ff1021f8 to ff1021f8.
func shortIdentity(identity string) string {
	return strings.TrimLeft(strings.TrimPrefix(identity, "0x"), "0")
}
