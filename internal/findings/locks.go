package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// fewestInConvoy is how many threads must queue for a lock to make a convoy.
const fewestInConvoy = 3

// A lockTree is a lock whose owner waits for no lock, with all the threads that it holds up.
type lockTree struct {
	lock string
	// owner is nil if the dump does not name the lock's owner.
	owner *watch.Thread
	// direct wait for the lock itself. indirect wait for locks that the direct waiters hold, and so on.
	direct, indirect []*watch.Thread
}

// lockTrees follows each chain of locks to its root. A chain that ends in a cycle has no root, and is left out.
func (d *dump) lockTrees() []lockTree {
	waiters := map[string][]*watch.Thread{}
	for _, t := range d.threads {
		if t.State == watch.Blocked {
			waiters[t.Detail] = append(waiters[t.Detail], t)
		}
	}
	held := map[*watch.Thread][]string{}
	isListed := map[string]bool{}
	for _, lock := range d.Locks {
		if owner := d.lockOwners[lock.Name]; owner != nil && !isListed[lock.Name] {
			held[owner] = append(held[owner], lock.Name)
		}
		isListed[lock.Name] = true
	}
	var trees []lockTree
	for _, lock := range d.Locks {
		owner := d.lockOwners[lock.Name]
		isRoot := owner == nil || owner.State != watch.Blocked || !isListed[owner.Detail]
		if !isRoot || len(waiters[lock.Name]) == 0 {
			continue
		}
		direct := waiters[lock.Name]
		delete(waiters, lock.Name)
		all := slices.Clone(direct)
		for i := 0; i < len(all); i++ {
			for _, next := range held[all[i]] {
				all = append(all, waiters[next]...)
				delete(waiters, next)
			}
		}
		trees = append(trees, lockTree{lock: lock.Name, owner: owner, direct: direct, indirect: all[len(direct):]})
	}
	return trees
}

// lockChains finds the convoys, each by the lock at its root, and the owners that wait for their own waiters.
func lockChains(d *dump) []watch.Finding {
	var deadlocks, convoys []watch.Finding
	for _, tree := range d.lockTrees() {
		if awaited := d.awaitedWaiter(tree); awaited != nil {
			deadlocks = append(deadlocks, d.likelyDeadlock(tree, awaited))
		} else if awaitsSubclass(tree) {
			deadlocks = append(deadlocks, d.subclassDeadlock(tree))
		} else if d.isConvoy(tree) {
			convoys = append(convoys, d.lockConvoy(tree))
		}
	}
	slices.SortStableFunc(convoys, func(a, b watch.Finding) int { return len(b.Members) - len(a.Members) })
	return append(deadlocks, convoys...)
}

// takesTurnsToListen reports whether a thread is one of several that run one loop, in which a lock lets one at a time
// wait for work.
func (d *dump) takesTurnsToListen(waiter *watch.Thread) bool {
	owner := d.lockOwners[waiter.Detail]
	return owner != nil && d.isIn(owner, listeners) && !d.servesRequests(waiter) &&
		d.StackOf(owner).Place.Function == d.StackOf(waiter).Place.Function
}

// isConvoy passes over listeners, and over the threads that wait while a class is initialised, unless they have stayed.
func (d *dump) isConvoy(tree lockTree) bool {
	first := tree.direct[0]
	if d.takesTurnsToListen(first) {
		return false
	}
	isStarting := first.AwaitsClass != "" && (tree.owner == nil || tree.owner.State == watch.Running)
	return len(tree.direct)+len(tree.indirect) >= fewestInConvoy && (!isStarting || d.hasStayed(first))
}

// awaitedWaiter returns a waiter whose work the lock's owner may be waiting for, or nil. A waiter that is on the
// owner's own errand, such as another request for the same page, is not doing the owner's work.
func (d *dump) awaitedWaiter(tree lockTree) *watch.Thread {
	owner := tree.owner
	if owner == nil || owner.State != watch.Waiting || awaitsConnection(owner) {
		return nil
	}
	if d.tellsStays(owner) && !d.hasStayed(owner) {
		return nil
	}
	awaitsWork := owner.Reason == watch.AwaitsFuture || d.isIn(owner, awaitedCalls)
	for _, waiter := range slices.Concat(tree.direct, tree.indirect) {
		isTask := d.isIn(waiter, asyncTasks) || d.poolOf[waiter] != d.poolOf[owner] || d.poolOf[waiter] == nil
		hasOwnErrand := d.errandOf(waiter) != d.errandOf(owner) && !d.servesRequests(waiter)
		if waiter.AwaitsClass != "" && isTask || awaitsWork && isTask && hasOwnErrand {
			return waiter
		}
	}
	return nil
}

// errandOf returns the outermost function of the application's that a thread is in.
func (d *dump) errandOf(t *watch.Thread) string {
	stack := d.StackOf(t)
	if frames := ownFrames(stack); len(frames) > 0 {
		return frames[len(frames)-1].Function
	}
	return stack.Place.Function
}

func (d *dump) likelyDeadlock(tree lockTree, awaited *watch.Thread) watch.Finding {
	f := watch.Finding{
		ID:      LikelyDeadlock,
		Subject: lockSubject(tree.lock),
		Why: fmt.Sprintf("%s holds %s and is %s, while %s is %s.",
			tree.owner.Name, tree.lock, d.doing(tree.owner), awaited.Name, d.doing(awaited)),
		Cause: fmt.Sprintf("If %s waits for the work of %s, neither will move, and the JVM will report no deadlock.",
			tree.owner.Name, awaited.Name),
		Fix:       "Release the lock before the wait.",
		Certainty: watch.Likely,
		Confirm:   secondDump,
		Members:   namesOf(slices.Concat([]*watch.Thread{tree.owner}, tree.direct, tree.indirect)),
	}
	if tree.direct[0].AwaitsClass != "" {
		f.Fix = "Wait for no other thread in a static initialiser."
	}
	if d.hasStayed(tree.owner) {
		f.Confirm = "Neither has moved. See in the code whose work the owner waits for."
	}
	return f
}

// awaitsSubclass reports whether an initialiser waits for a class whose own initialiser no thread has begun, while
// other threads wait for the first class. A thread claims a class, and only then initialises the superclass.
func awaitsSubclass(tree lockTree) bool {
	awaitsClass := func(t *watch.Thread) bool { return t.AwaitsClass != "" }
	return tree.owner == nil && awaitsClass(tree.direct[0]) && slices.ContainsFunc(tree.indirect, awaitsClass)
}

func (d *dump) subclassDeadlock(tree lockTree) watch.Finding {
	waiter := those(tree.indirect, func(t *watch.Thread) bool { return t.AwaitsClass != "" })[0]
	initialiser := cmp.Or(d.lockOwners[waiter.Detail], tree.direct[0])
	return watch.Finding{
		ID:      LikelyDeadlock,
		Subject: lockSubject(waiter.Detail),
		Why: fmt.Sprintf("%s is %s, while %s is %s.",
			initialiser.Name, d.doing(initialiser), waiter.Name, d.doing(waiter)),
		Cause: fmt.Sprintf("If the initialiser of %s uses a subclass that another thread has claimed, "+
			"neither will move, and the JVM will report no deadlock.", waiter.AwaitsClass),
		Fix:       "Use no subclass in a static initialiser, or initialise the classes on one thread first.",
		Certainty: watch.Likely,
		Confirm:   "See in the code whether the initialiser uses a subclass.",
		Members:   namesOf(slices.Concat(tree.direct, tree.indirect)),
	}
}

func (d *dump) lockConvoy(tree lockTree) watch.Finding {
	waiters := slices.Concat(tree.direct, tree.indirect)
	f := watch.Finding{
		ID:      LockConvoy,
		Subject: lockSubject(tree.lock),
		Why: fmt.Sprintf("%s for %s%s", wording.Counted(len(tree.direct), "thread queues", "threads queue"),
			tree.lock, d.where(commonest(tree.direct, stackNumber)[0])),
		Members: namesOf(waiters),
	}
	if len(tree.indirect) > 0 {
		f.Why += fmt.Sprintf(", and %d more for locks that those hold", len(tree.indirect))
		f.Chain = []watch.Subject{lockSubject(tree.indirect[0].Detail), f.Subject}
	}
	f.Why += "."
	d.rateByStay(&f, waiters)
	switch {
	case tree.owner != nil:
		f.Cause = fmt.Sprintf("Its owner, %s, is %s.", tree.owner.Name, d.doing(tree.owner))
		f.Fix = "Move the slow work out of the lock."
		f.Members = append([]string{tree.owner.Name}, f.Members...)
		if tree.owner.State == watch.Idle {
			f.Fix = "A task ended without releasing the lock: unlock it in a finally block."
		}
		if tree.owner.State != watch.Running {
			f.Certainty = watch.Likely
		}
	case strings.HasPrefix(tree.lock, "ReentrantReadWriteLock@"):
		f.Cause = "This dump does not name its owner. No dump names the holders of a read lock, " +
			"and a holder that asks for the write lock waits for itself."
		f.Fix = "Release the read lock before taking the write lock, and do no slow work under either."
		f.Confirm = "jstack -l names a writer that holds it, at the cost of a longer pause."
	default:
		f.Cause = "This dump does not name its owner."
		f.Fix = "Move the slow work out of the lock."
		f.Confirm = "jstack -l names the owner, at the cost of a longer pause."
	}
	return f
}
