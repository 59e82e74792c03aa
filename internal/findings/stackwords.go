package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
)

// secondDump is what settles most doubts.
const secondDump = "Take a second dump in 5 s, and open the two together."

// mostCallersShown bounds the callers that follow a thread's place.
const mostCallersShown = 3

// where returns words such as " in Http.get (Http.java:42), from Prices.quote, from Shop.doGet". The callers are
// there because the innermost of the application's frames is often a helper that all its calls share. A stack that has
// none of the application's frames is named by a library's.
func (d *dump) where(t *watch.Thread) string {
	stack := d.StackOf(t)
	if stack.Place == (watch.Frame{}) {
		if i := slices.IndexFunc(stack.Frames, func(f watch.Frame) bool { return !runtimeCode.match(f) }); i >= 0 {
			return " in " + stack.Frames[i].Brief()
		}
		return ""
	}
	functions := []string{stack.Place.Brief()}
	for _, frame := range ownFrames(stack) {
		isProxy := strings.Contains(frame.Function, "$$") || strings.Contains(frame.Function, "$Proxy")
		if len(functions) <= mostCallersShown && !isProxy && !slices.Contains(functions, frame.Brief()) {
			functions = append(functions, frame.Brief())
		}
	}
	functions[0] = located(stack.Place)
	return " in " + strings.Join(functions, ", from ")
}

// ownFrames returns the frames of the application's own code, innermost first.
func ownFrames(stack *watch.Stack) []watch.Frame {
	var frames []watch.Frame
	for _, index := range stack.Own {
		if index >= 0 && index < len(stack.Frames) { // a recording may be damaged
			frames = append(frames, stack.Frames[index])
		}
	}
	return frames
}

// located returns words such as "Shop.pay (Shop.java:42)".
func located(frame watch.Frame) string {
	if !strings.Contains(frame.Location, ":") {
		return frame.Brief()
	}
	return fmt.Sprintf("%s (%s)", frame.Brief(), frame.Location)
}

// doing returns words such as "reading from a socket in Shop.pay (Shop.java:42)".
func (d *dump) doing(t *watch.Thread) string { return d.activity(t) + d.where(t) }

// activity returns words such as "reading from a socket". It sees through the native calls that the JVM calls running.
func (d *dump) activity(t *watch.Thread) string {
	switch {
	case t.State == watch.Running && d.isIn(t, channelReads):
		return "reading from a socket"
	case t.State == watch.Running && d.isIn(t, fileCalls):
		return "using a file or a pipe"
	default:
		return describeWait(waitOf(t))
	}
}

// describeOwner returns a sentence that begins with a space, or nothing unless a thread wants a lock that has an owner.
func (d *dump) describeOwner(t *watch.Thread) string {
	owner := d.lockOwners[t.Detail]
	if owner == nil || t.State != watch.Blocked {
		return ""
	}
	return fmt.Sprintf(" The lock's owner, %s, is %s.", owner.Name, d.doing(owner))
}

// forAtLeast returns words such as " for at least 3s", or nothing unless all the threads have stayed.
func (d *dump) forAtLeast(threads []*watch.Thread) string {
	if stay := d.shortestStay(threads); stay >= longStay {
		return " for at least " + roughly(stay)
	}
	return ""
}

// shareOf returns words such as "7 of 8 pricing workers" or "All 8 pricing workers".
func shareOf(workers []*watch.Thread, p *watch.Pool) string {
	count, size := headcount(workers), sizeOf(p)
	if count == size && size > 1 {
		return fmt.Sprintf("All %d %s workers", size, p.Name)
	}
	return someWorkers(count, watch.Known(size), p)
}

// describeGrowth returns a sentence that begins with a space, or nothing if there is no growth.
func describeGrowth(growth watch.Growth) string {
	if growth.Added == 0 || growth.Over <= 0 {
		return ""
	}
	return fmt.Sprintf(" Their number rose by %d in %s, or %.1f a second.",
		growth.Added, roughly(growth.Over), float64(growth.Added)/growth.Over.Seconds())
}

// subjectOf returns a thread's pool or, if the thread is of no pool, the thread.
func (d *dump) subjectOf(t *watch.Thread) watch.Subject {
	if p := d.poolOf[t]; p != nil {
		return poolSubject(p.Name)
	}
	return threadSubject(t)
}

func threadSubject(t *watch.Thread) watch.Subject {
	return watch.Subject{Kind: watch.ThreadSubject, Name: t.Name}
}

func lockSubject(name string) watch.Subject {
	return watch.Subject{Kind: watch.LockSubject, Name: name}
}

// rateByStay makes a finding likely if most of its threads have stayed in their places, and otherwise possible.
func (d *dump) rateByStay(f *watch.Finding, threads []*watch.Thread) {
	switch {
	case 2*len(those(threads, d.hasStayed)) > len(threads):
		f.Certainty = watch.Likely
		f.Confirm = "If a later dump has the same threads there, the wait is no passing one."
	case d.tellsStays(threads[0]):
		f.Certainty = watch.Possible
		f.Confirm = "The threads do move on, so see whether response times have risen."
	default:
		f.Certainty = watch.Possible
		f.Confirm = secondDump
	}
}
