package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
)

// unnamedLocks finds the convoys in a dump that does not identify locks, as Go's do not. The threads that are blocked
// in one function are taken to want one lock. A busy mutex often has a few waiters, so it takes many, or a stay.
func unnamedLocks(d *dump) []watch.Finding {
	const fewestAtAGlance = 10
	isNamed := map[string]bool{}
	for _, lock := range d.Locks {
		isNamed[lock.Name] = true
	}
	blocked := those(d.threads, func(t *watch.Thread) bool {
		hasPlace := d.StackOf(t).Place != watch.Frame{}
		return t.State == watch.Blocked && !isNamed[t.Detail] && hasPlace && !d.isExplained(t)
	})
	if len(blocked) == 0 {
		return nil
	}
	inside := d.unblockedByScope()
	var found []watch.Finding
	for _, waiters := range groupBy(blocked, func(t *watch.Thread) string { return d.StackOf(t).Place.Function }) {
		place := d.StackOf(waiters[0]).Place
		owner := inside[place.Function]
		if owner == nil {
			owner = inside[receiverOf(place.Function)]
		}
		ownerWaits := owner != nil && owner.State != watch.Running
		stayed := len(those(waiters, d.hasStayed)) >= fewestInConvoy && (owner == nil || ownerWaits)
		count := headcount(waiters)
		areHeldUp := ownerWaits && count >= fewestInConvoy
		areMany := count >= fewestAtAGlance && !d.tellsStays(waiters[0])
		if !stayed && !areHeldUp && !areMany {
			continue
		}
		f := watch.Finding{
			ID:      LockConvoy,
			Subject: lockSubject("the lock in " + place.Brief()),
			Why:     fmt.Sprintf("%d threads queue for a lock%s.", count, d.where(waiters[0])),
			Cause:   "This dump names no owners, and no other thread is in that function.",
			Fix:     "Release the lock on every path, and do no slow work under it.",
			Members: namesOf(waiters),
		}
		if owner != nil {
			f.Cause = fmt.Sprintf("Its likely owner, %s, is %s.", owner.Name, d.doing(owner))
			f.Fix = "Move the slow work out of the lock."
		}
		d.rateByStay(&f, waiters)
		found = append(found, f)
	}
	return found
}

// unblockedByScope returns a busy thread that is not blocked, for each function of the application's that has such a
// thread, and for each type whose methods have.
func (d *dump) unblockedByScope() map[string]*watch.Thread {
	inside := map[string]*watch.Thread{}
	unblocked := those(d.threads, func(t *watch.Thread) bool {
		return t.State != watch.Blocked && t.State != watch.Idle
	})
	for _, alike := range groupBy(unblocked, stackNumber) { // the rarest stack is written last, as a lock has one owner
		frames := ownFrames(d.StackOf(alike[0]))
		for i, frame := range frames {
			inside[frame.Function] = alike[0]
			// A type's background loop is in a method of that type all its life.
			isOwnLoop := i == len(frames)-1 && alike[0].State != watch.Reading && alike[0].State != watch.Running
			if receiver := receiverOf(frame.Function); receiver != "" && !isOwnLoop {
				inside[receiver] = alike[0]
			}
		}
	}
	return inside
}

// receiverOf returns main.(*shelf) for Go's main.(*shelf).count, and nothing for a function with no such receiver.
func receiverOf(function string) string {
	return function[:strings.LastIndex(function, ").")+1]
}

// recursiveReadLocks finds a goroutine that waits for an RWMutex's read lock inside another method of the same type,
// while a writer waits too and nobody else is in that type's methods. A waiting writer keeps new readers out, so a
// reader that already has the lock waits for the writer, and the writer for that reader.
func recursiveReadLocks(d *dump) []watch.Finding {
	writers := map[string]*watch.Thread{}
	var readers []*watch.Thread
	for _, t := range d.threads {
		switch {
		case t.State != watch.Blocked:
		case d.isIn(t, writeLocks):
			writers[receiverOf(d.StackOf(t).Place.Function)] = t
		case d.isIn(t, readLocks):
			readers = append(readers, t)
		}
	}
	if len(writers) == 0 || len(readers) == 0 {
		return nil
	}
	inside := d.unblockedByScope()
	var found []watch.Finding
	for _, alike := range groupBy(readers, stackNumber) {
		reader := alike[0]
		stack := d.StackOf(reader)
		receiver := receiverOf(stack.Place.Function)
		callers := ownFrames(stack)
		outer := slices.IndexFunc(callers, func(f watch.Frame) bool {
			return f != stack.Place && receiverOf(f.Function) == receiver
		})
		writer := writers[receiver]
		if receiver == "" || outer < 0 || writer == nil || inside[receiver] != nil {
			continue
		}
		delete(writers, receiver)
		f := watch.Finding{
			ID:      LikelyDeadlock,
			Subject: lockSubject("the RWMutex of " + watch.Frame{Function: receiver}.Brief()),
			Why: fmt.Sprintf("%s waits for a read lock%s, and %s waits for the write lock%s.",
				reader.Name, d.where(reader), writer.Name, d.where(writer)),
			Cause: fmt.Sprintf("If %s holds the read lock already, this is a recursive read lock and a deadlock: "+
				"a waiting writer keeps new readers out.", callers[outer].Brief()),
			Fix:     "Take the read lock once, and let the inner method assume it.",
			Members: append(namesOf(alike), writer.Name),
		}
		d.rateByStay(&f, []*watch.Thread{reader, writer})
		found = append(found, f)
	}
	return found
}
