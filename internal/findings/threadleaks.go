package findings

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/pooltop/pooltop/engine/watch"
)

// The numbers from which copies of one thing are more than a service makes on purpose.
const (
	manyOwners        = 50 // clients, timers or executors
	manyGrowingOwners = 20
	manyThreads       = 1000 // threads of no executor, with one stack
	manyGrowingThread = 100
)

// growsSteadily reports whether a number has risen in several dumps, and fallen in none.
func growsSteadily(growth watch.Growth) bool { return growth.Rises >= 2 && growth.Over >= longStay }

// threadLeaks finds the clients, executors and threads that are made again and again, and never closed.
func threadLeaks(d *dump) []watch.Finding {
	var ofClients, ofExecutors, plain []*watch.Thread
	for _, t := range d.threads {
		switch {
		case d.isIn(t, clientThreads):
			ofClients = append(ofClients, t)
		case d.isGoroutine(t), d.isExplained(t):
		case t.State == watch.Idle && endsInNumber(t.Name):
			ofExecutors = append(ofExecutors, t)
		case t.State == watch.Waiting || t.State == watch.Sleeping:
			if p := d.poolOf[t]; !d.isExecutor(t) && (p == nil || p.Kind != watch.VirtualThreadsKind) {
				plain = append(plain, t)
			}
		}
	}
	var found []watch.Finding
	kindOfClient := func(t *watch.Thread) string { return familyOf(t.Name) + d.errandOfClient(t) }
	for _, threads := range groupBy(ofClients, kindOfClient) {
		if count := headcount(threads); d.isTooMany(count, threads, manyOwners, manyGrowingOwners) {
			f := d.threadLeak(threads)
			f.Why = fmt.Sprintf("%d threads named %s are in %s, and each belongs to a client or timer of its own.%s",
				count, f.Subject, d.errandOfClient(threads[0]), f.Why)
			f.Cause = "That is a leak: one is made for each use, and never closed."
			f.Fix = "Make one and share it, or close each after its use."
			found = append(found, f)
		}
	}
	for _, threads := range groupBy(ofExecutors, func(t *watch.Thread) string { return familyOf(t.Name) }) {
		// Each executor numbers its own workers, so there are as many executors as workers with one number.
		count := len(commonest(threads, func(t *watch.Thread) string { return lastNumber(t.Name) }))
		if d.isTooMany(count, threads, manyOwners, manyGrowingOwners) {
			f := d.threadLeak(threads)
			f.Why = fmt.Sprintf("%d idle threads named %s belong to %d different executors.%s",
				len(threads), f.Subject, count, f.Why)
			f.Cause = "That is a leak: an executor, or a client that has one, is made for each use and never shut down."
			f.Fix = "Make one and share it, or shut each down after its use."
			found = append(found, f)
		}
	}
	for _, threads := range groupBy(plain, stackNumber) {
		if d.isTooMany(len(threads), threads, manyThreads, manyGrowingThread) {
			f := d.threadLeak(threads)
			f.Why = fmt.Sprintf("%d threads of no executor are %s.%s", len(threads), d.doing(threads[0]), f.Why)
			f.Cause = "That is a leak, if a thread is started for each use and never ends."
			f.Fix = "End each thread with its work, or use a bounded pool."
			found = append(found, f)
		}
	}
	return found
}

func (d *dump) isTooMany(count int, threads []*watch.Thread, many, manyIfGrowing int) bool {
	return count >= many || count >= manyIfGrowing && growsSteadily(d.StackOf(threads[0]).Growth)
}

// threadLeak returns what the findings of leaks share. Its Why has only the growth.
func (d *dump) threadLeak(threads []*watch.Thread) watch.Finding {
	return watch.Finding{
		ID:        ThreadLeak,
		Subject:   watch.Subject{Kind: watch.ThreadSubject, Name: familyOf(threads[0].Name)},
		Why:       describeGrowth(d.StackOf(threads[0]).Growth),
		Certainty: watch.Likely,
		Confirm:   "Take another dump in a few minutes: a leak only grows.",
		Members:   namesOf(threads),
	}
}

// errandOfClient returns the function that marks a thread as a client's.
func (d *dump) errandOfClient(t *watch.Thread) string {
	for _, frame := range d.StackOf(t).Frames {
		if clientThreads.match(frame) {
			return frame.Brief()
		}
	}
	return ""
}

// familyOf puts an N for each number in a name, as in pool-N-thread-N.
func familyOf(name string) string {
	var family strings.Builder
	inNumber := false
	for _, r := range name {
		switch {
		case !unicode.IsDigit(r):
			family.WriteRune(r)
		case !inNumber:
			family.WriteByte('N')
		}
		inNumber = unicode.IsDigit(r)
	}
	return family.String()
}

func lastNumber(name string) string { return name[len(strings.TrimRightFunc(name, unicode.IsDigit)):] }

func endsInNumber(name string) bool { return lastNumber(name) != "" }
