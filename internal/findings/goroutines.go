package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

const (
	// fewestOrphans is how many goroutines must wait at one place before they are suspected without proof.
	fewestOrphans = 3
	// crowd is how many it takes if their wait is one in which a healthy worker spends its life.
	crowd = 20
	// manyUnknownSenders is how many senders it takes if nothing is known of their creators or their ages.
	manyUnknownSenders = 100
	// manyCreators is more goroutines than would each start a generator and end.
	manyCreators = 5
	// oldWait is the shortest wait that Go's runtime states.
	oldWait = time.Minute
)

// A birthplace is the go statement that made a goroutine, and the stack that the goroutine has.
type birthplace struct {
	statement watch.Frame
	stack     int
}

// orphanedGoroutines finds the goroutines that wait for a caller that has left, grouped by where they were made.
//
// That its creator has gone does not make a goroutine an orphan, for that is so of most long-lived workers. What
// tells orphans apart is that many creators each left one behind, or that their number only grows.
func orphanedGoroutines(d *dump) []watch.Finding {
	waiting := those(d.threads, func(t *watch.Thread) bool {
		waitsInside := t.State == watch.Idle || t.State == watch.Waiting && t.Reason != watch.AwaitsConnection
		isOwn := d.StackOf(t).Place != watch.Frame{} && (d.poolOf[t] == nil || d.poolOf[t].Kind != libraryKind)
		return t.Unwakeable || waitsInside && (isOwn || d.isIn(t, sqlWatchers)) && d.isGoroutine(t)
	})
	if len(waiting) == 0 {
		return nil
	}
	e := d.newOrphanEvidence()
	var found []watch.Finding
	groups := groupBy(waiting, func(t *watch.Thread) birthplace { return birthplace{t.Creator.Frame, t.Stack} })
	for _, alike := range groups {
		if f := e.judge(alike); f != nil {
			found = append(found, *f)
		}
	}
	return found
}

// orphanEvidence is what the rest of a dump says about a group of goroutines.
type orphanEvidence struct {
	*dump
	// connections counts the goroutines that read sockets or serve idle connections, and newConnections how many of
	// those have come lately. A server keeps a few goroutines for each connection, for as long as that lasts.
	connections, newConnections int
	// furthestLine has, for each function, the last line at which a goroutine that began in that function is busy.
	furthestLine map[string]int
	// inFunction is the cache of creatorHasLeft.
	inFunction map[birthplace]bool
}

var socketReads = &markers{"internal/poll.(*pollDesc).waitRead"}

func (d *dump) newOrphanEvidence() *orphanEvidence {
	e := &orphanEvidence{dump: d, furthestLine: map[string]int{}, inFunction: map[birthplace]bool{}}
	for _, alike := range groupBy(d.threads, stackNumber) {
		example := alike[0]
		stack := d.StackOf(example)
		if d.isIn(example, socketReads) {
			e.connections += headcount(alike)
			e.newConnections += stack.Growth.Added
		}
		if entry := entryOf(stack); example.Reason != watch.AwaitsReceiver {
			e.furthestLine[entry.Function] = max(e.furthestLine[entry.Function], lineOf(entry))
		}
	}
	return e
}

// entryOf returns the outermost frame of the application's, or zero.
func entryOf(stack *watch.Stack) watch.Frame {
	frames := ownFrames(stack)
	if len(frames) == 0 {
		return watch.Frame{}
	}
	return frames[len(frames)-1]
}

// lineOf returns 0 for a frame that has no line number.
func lineOf(frame watch.Frame) int {
	line, _ := strconv.Atoi(frame.Location[strings.LastIndexByte(frame.Location, ':')+1:])
	return line
}

// creatorHasLeft reports whether the call that started a goroutine has returned. Its goroutine may live on, as a
// server's does for the next request of its connection.
func (e *orphanEvidence) creatorHasLeft(t *watch.Thread) bool {
	creator := e.byID[t.Creator.ID]
	if creator == nil {
		return t.Creator.Gone
	}
	key := birthplace{t.Creator.Frame, creator.Stack}
	inFunction, cached := e.inFunction[key]
	if !cached {
		inFunction = slices.ContainsFunc(e.StackOf(creator).Frames, func(f watch.Frame) bool {
			return f.Function == t.Creator.Frame.Function
		})
		e.inFunction[key] = inFunction
	}
	return !inFunction
}

// judge returns a finding if some goroutines, which have one birthplace, are orphans or are suspected to be.
func (e *orphanEvidence) judge(alike []*watch.Thread) *watch.Finding {
	if proved := those(alike, func(t *watch.Thread) bool { return t.Unwakeable }); len(proved) > 0 {
		// Those that have come since the runtime's check are orphans too, unless healthy goroutines wait there.
		orphans := proved
		if alike[0].Reason == watch.AwaitsReceiver {
			orphans = alike
		}
		f := e.describeOrphans(orphans, "orphaned")
		f.Cause = fmt.Sprintf("Go's runtime has proved that nothing can wake %d of them. %s",
			headcount(proved), f.Cause)
		f.Certainty = watch.Certain
		f.Confirm = ""
		return f
	}
	if alike[0].Creator.ID == 0 {
		return e.judgeByNumbers(alike)
	}
	left := those(alike, func(t *watch.Thread) bool {
		return e.creatorHasLeft(t) && (e.hasStayed(t) || !e.tellsStays(t))
	})
	if len(left) == 0 {
		return nil
	}
	certainty := e.rateReceivers(left)
	if left[0].Reason == watch.AwaitsReceiver {
		certainty = e.rateSenders(left)
	}
	if certainty == "" {
		return nil
	}
	f := e.describeOrphans(left, "suspected orphaned")
	f.Cause = "The calls that started them have returned. " + f.Cause
	f.Certainty = certainty
	return f
}

// rateSenders returns how sure it is that goroutines in a send, whose creators have left, are orphans. It returns
// nothing for a few generators, and for goroutines that queue for a semaphore, which others are seen to be past.
func (e *orphanEvidence) rateSenders(senders []*watch.Thread) watch.Certainty {
	stack := e.StackOf(senders[0])
	areOld := len(those(senders, e.hasWaitedLong)) >= fewestOrphans
	creators := countCreators(senders)
	switch {
	case len(senders) < fewestOrphans, e.isSemaphore(senders[0]) && !areOld:
		return ""
	case growsSteadily(stack.Growth), creators >= manyCreators && e.hasStayed(senders[0]):
		return watch.Likely
	case creators >= fewestOrphans, areOld && senders[0].Creator.Gone, len(senders) >= crowd:
		return watch.Possible
	default:
		return ""
	}
}

// isSemaphore reports whether other goroutines are seen to have got past a send, further down the same function.
func (e *orphanEvidence) isSemaphore(sender *watch.Thread) bool {
	entry := entryOf(e.StackOf(sender))
	return e.furthestLine[entry.Function] > lineOf(entry)
}

// rateReceivers is rateSenders for any other wait. Healthy goroutines wait so too, and only a crowd that the
// process's connections do not account for is suspected.
func (e *orphanEvidence) rateReceivers(waiters []*watch.Thread) watch.Certainty {
	growth := e.StackOf(waiters[0]).Growth
	if len(waiters) < crowd || 2*e.connections >= len(waiters) {
		return ""
	}
	if growsSteadily(growth) && 2*e.newConnections < growth.Added && countCreators(waiters) > 1 {
		return watch.Possible
	}
	if countCreators(those(waiters, e.hasWaitedLong)) >= crowd {
		return watch.Possible
	}
	return ""
}

// judgeByNumbers is for a dump that does not say which goroutine made which: one that only counts them, or one of Go
// 1.20 or older.
func (e *orphanEvidence) judgeByNumbers(alike []*watch.Thread) *watch.Finding {
	growth := e.StackOf(alike[0]).Growth
	sends := alike[0].Reason == watch.AwaitsReceiver
	grows := growsSteadily(growth) && 2*e.newConnections < growth.Added
	areOld := len(those(alike, e.hasWaitedLong)) >= crowd
	areMany := headcount(alike) >= manyUnknownSenders && !e.isSemaphore(alike[0])
	sendersPileUp := sends && (areOld || areMany)
	if headcount(alike) < crowd || !grows && !sendersPileUp {
		return nil
	}
	f := e.describeOrphans(alike, "suspected orphaned")
	f.Cause = "This dump does not say whether their creators have left. " + f.Cause
	f.Certainty = watch.Possible
	if sends && grows {
		f.Certainty = watch.Likely
	}
	return f
}

func (d *dump) hasWaitedLong(t *watch.Thread) bool { return d.stay(t) >= oldWait }

func countCreators(goroutines []*watch.Thread) int {
	return len(groupBy(goroutines, func(t *watch.Thread) int64 { return t.Creator.ID }))
}

func (d *dump) describeOrphans(orphans []*watch.Thread, adjective string) *watch.Finding {
	example := orphans[0]
	why := wording.Counted(headcount(orphans), adjective+" goroutine", adjective+" goroutines")
	if example.Creator.Frame != (watch.Frame{}) {
		why += ", made in " + located(example.Creator.Frame) + ","
	}
	verb := wording.Form(headcount(orphans), " waits", " wait")
	f := &watch.Finding{
		ID:      GoroutineLeak,
		Subject: d.subjectOf(example),
		Cause:   "Each keeps its memory until the process ends.",
		Fix:     "End the wait when the caller leaves: select on ctx.Done() too, or close the channel.",
		Confirm: "The profile goroutineleak proves it, in a build with GOEXPERIMENT=goroutineleakprofile.",
		Members: namesOf(orphans),
	}
	if example.Reason == watch.AwaitsReceiver {
		verb += " to send on a channel"
		f.Cause = "A send waits for ever once its receiver has left, as on a timeout."
		f.Fix = "Give the channel room for every send, or select on ctx.Done() beside the send."
	}
	if d.isIn(example, sqlWatchers) {
		f.Cause = "Each stands for a result or a transaction that is still open, and holds a connection."
		f.Fix = "Close each sql.Rows, and commit or roll back each sql.Tx, on every path."
	}
	f.Why = why + verb + d.where(example) + "."
	oldest := slices.MinFunc(orphans, func(a, b *watch.Thread) int { return cmp.Compare(a.Since, b.Since) })
	if d.hasStayed(oldest) {
		f.Why += fmt.Sprintf(" The oldest has waited for at least %s.", roughly(d.stay(oldest)))
	}
	f.Why += describeGrowth(d.StackOf(example).Growth)
	return f
}
