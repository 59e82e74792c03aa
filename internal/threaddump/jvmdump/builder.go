// Package jvmdump reads a JVM's thread dumps, in the formats [Text] and [JSON]. Package dumpfile calls
// it for files, and the hotspot and actuator probes for live processes.
//
// Both readers hand each thread to a builder, which works out the thread's state from the table in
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
	// container is the thread's executor. Only the JDK's JSON has it.
	container string
}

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
	// waiters is the cache of blockedThreads.
	waiters map[waiter]*threaddump.Thread
}

// threadHints is what a dump says of a thread that matters only once all its threads are known.
type threadHints struct {
	// awaited is as in javaThread.
	awaited object
	// awaitsTask is true for an executor's idle worker, whose awaited object stands for the executor's queue.
	awaitsTask bool
	// executorKnown is true if the dump names the thread's executor.
	executorKnown bool
}

// add adds a thread, unless it has no frames, as the JVM's own threads have none. It may modify java.trace.
func (b *builder) add(java *javaThread) {
	trace := slices.DeleteFunc(java.trace, isHiddenFrame)
	if len(trace) == 0 {
		return
	}
	stack := b.intern(trace)
	thread := java.Thread
	thread.Stack = &stack.Stack
	thread.Activity = stack.activity
	thread.Group = groupOf(java, stack.executor)
	thread.HasTimeout = java.javaState == "TIMED_WAITING"
	wantsMonitor := java.javaState == "BLOCKED" && thread.State != watch.Idle
	if wantsMonitor || thread.State == watch.Blocked {
		thread.BlockedOn = java.awaited.name()
		thread.Activity = threaddump.BlockedOn(thread.BlockedOn)
	}
	if thread.AwaitsClass != "" {
		thread.BlockedOn = initialisationOf(thread.AwaitsClass)
		thread.Activity = threaddump.BlockedOn(thread.BlockedOn)
	}
	for _, class := range stack.initialising {
		thread.HeldLocks = append(thread.HeldLocks, initialisationOf(class))
	}
	thread.Pinned = stack.pinned
	thread.Carrier = stack.carrier
	b.Threads = append(b.Threads, thread)
	b.hints = append(b.hints, threadHints{
		awaited:       java.awaited,
		awaitsTask:    thread.State == watch.Idle && stack.executor != "",
		executorKnown: java.container != "" && java.container != rootContainer,
	})
}

// intern returns the same value for every trace that has the same lines.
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
	stack := classify(frameTable, trace)
	b.stacks[string(b.stackKey)] = stack
	return stack
}

// finish returns the dump, once all its threads have been added.
func (b *builder) finish() threaddump.Dump {
	b.splitPools()
	return b.Dump
}

// initialisationOf names the lock that the JVM holds for a thread while the thread initialises a class.
func initialisationOf(class string) string { return "the initialisation of " + class }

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
