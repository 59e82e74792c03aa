package jvmdump

import (
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// This file works out which thread a thread waits for while a class is being initialised.

// unnamedClass stands for the class that a thread waits for, in a dump that does not name the class, as JDK 8's.
const unnamedClass = "a class"

// initialisationOf names the lock that the JVM holds for a thread while the thread initialises a class.
func initialisationOf(class string) string { return "the initialisation of " + class }

// awaitsUnnamedClass reports whether the JVM has put a thread in a wait that none of the thread's frames asked for.
func (t *javaThread) awaitsUnnamedClass(stack *classifiedStack) bool {
	return t.inObjectWait && t.AwaitsClass == "" && t.javaState == runnableState &&
		stack.activity.State == watch.Running
}

// applyClassWaits names the class that a thread waits for, if only one other thread is in an initialiser.
func (b *builder) applyClassWaits() {
	var initialisers []int
	for i := range b.hints {
		if len(b.hints[i].initialising) > 0 {
			initialisers = append(initialisers, i)
		}
	}
	for i := range b.Threads {
		thread := &b.Threads[i]
		if other, found := onlyOther(initialisers, i); found && thread.AwaitsClass == unnamedClass {
			thread.AwaitsClass = b.hints[other].initialising[0]
			thread.BlockedOn = initialisationOf(thread.AwaitsClass)
			thread.Activity = threaddump.BlockedOn(thread.BlockedOn)
		}
	}
}

// onlyOther returns the index that is not own, if there is exactly one such. No index is there twice.
func onlyOther(indexes []int, own int) (other int, found bool) {
	switch {
	case len(indexes) == 1 && indexes[0] != own, len(indexes) == 2 && indexes[1] == own:
		return indexes[0], true
	case len(indexes) == 2 && indexes[0] == own:
		return indexes[1], true
	default:
		return 0, false
	}
}
