package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pooltop/pooltop/engine/watch"
)

const (
	forkJoinKind watch.PoolKind = "fork-join"
	// libraryKind is the kind of the goroutines that Go's standard library has started.
	libraryKind watch.PoolKind = "library"

	commonPool = "ForkJoinPool.commonPool"
)

// fewestAlike is how many workers must be in one call before a single dump makes that worth a finding.
const fewestAlike = 3

// isExecutor reports whether a worker is one of a bounded number that take turns at tasks. Any other thread may be
// there to listen to one socket for ever.
func (d *dump) isExecutor(t *watch.Thread) bool {
	p := d.poolOf[t]
	if p == nil {
		return false
	}
	switch p.Kind {
	case watch.JDKKind, watch.SpringKind, watch.TomcatKind, watch.HystrixKind, forkJoinKind:
		return true
	default:
		return d.isIn(t, workerLoops)
	}
}

// isInBlockingCall reports whether a thread waits for the outside world or for time, in the middle of a task.
// Other rules have the waits for locks, connections and futures.
func (d *dump) isInBlockingCall(t *watch.Thread) bool {
	switch {
	case t.State == watch.Idle, t.State == watch.Blocked, t.Reason != watch.NoReason:
		return false
	case t.State == watch.Running:
		return d.isAtRest(t) && d.isExecutor(t) && (d.isIn(t, fileCalls) || d.isIn(t, channelReads) || d.isInRequest(t))
	case !d.isExecutor(t):
		return t.State == watch.Reading && d.isIn(t, remoteCalls) && !d.isIn(t, listeners)
	case strings.HasPrefix(t.Name, commonPool):
		return d.StackOf(t).Place != watch.Frame{}
	case d.isInRequest(t), d.isIn(t, queuedReplies):
		return true
	case d.isIn(t, listeners), d.restsBetweenRounds(t), d.runsLibrarysLoop(t):
		return false
	default:
		return t.State == watch.Reading || t.State == watch.Sleeping || t.Deaf || d.isIn(t, awaitedCalls)
	}
}

// isAtRest reports whether a thread has stayed in one place and used no CPU, whatever the JVM calls its state.
func (d *dump) isAtRest(t *watch.Thread) bool {
	return d.hasStayed(t) && t.CPU.Known && t.CPU.Value == 0
}

// isInRequest reports whether a web server's worker is in the application's code, where no wait is only for listening.
func (d *dump) isInRequest(t *watch.Thread) bool {
	return d.servesRequests(t) && d.StackOf(t).Place != watch.Frame{} && !d.isIn(t, selectors)
}

// runsLibrarysLoop reports whether a worker's whole stack is a library's, and has no request under way. Clients keep
// such workers to read their connections, and to sleep between their chores.
func (d *dump) runsLibrarysLoop(t *watch.Thread) bool {
	isWhole := d.isIn(t, jdkWorkerLoop) || d.isIn(t, workerLoops)
	if !isWhole || d.StackOf(t).Place != (watch.Frame{}) || d.servesRequests(t) || d.isIn(t, remoteCalls) {
		return false
	}
	return slices.ContainsFunc(d.StackOf(t).Frames, func(frame watch.Frame) bool { return !jdkCode.match(frame) })
}

// roundWords are in the names of tasks that do a round of work and sleep, for as long as the process lasts.
var roundWords = []string{
	"poll", "heartbeat", "watchdog", "loop", "consumer.run", "listener.run", "monitor.run", "scheduler.run",
}

// restsBetweenRounds reports whether a thread's task is named as a poller, and sleeps in its own class. A sleep in
// any other class is part of the round's work.
func (d *dump) restsBetweenRounds(t *watch.Thread) bool {
	if t.State != watch.Sleeping {
		return false
	}
	stack := d.StackOf(t)
	task := entryOf(stack)
	name := strings.ToLower(task.Brief())
	isPoller := slices.ContainsFunc(roundWords, func(word string) bool { return strings.Contains(name, word) })
	return isPoller && classOf(task) == classOf(stack.Place)
}

// classOf returns the outermost class of a JVM's frame, with its package.
func classOf(frame watch.Frame) string {
	class := frame.Function[:max(strings.LastIndexByte(frame.Function, '.'), 0)]
	outermost, _, _ := strings.Cut(class, "$")
	return outermost
}

// isStuck reports whether a thread has long been in one wait that ought to end.
func (d *dump) isStuck(t *watch.Thread) bool { return d.hasStayed(t) && d.isHeldUp(t) }

// countStuck is unknown until a pool that has busy workers has been followed for long enough to tell.
func (d *dump) countStuck(p *watch.Pool) watch.Maybe[int] {
	if len(p.Workers) == 0 {
		return watch.Maybe[int]{}
	}
	stuck := headcount(workersOf(p, d.isStuck))
	allIdle := p.Active == watch.Known(0)
	return watch.Maybe[int]{Value: stuck, Known: stuck > 0 || allIdle || d.tellsStays(&p.Workers[0])}
}

// A call is a kind of wait at one place.
type call struct {
	state watch.State
	place watch.Frame
}

func (d *dump) callOf(t *watch.Thread) call { return call{t.State, d.StackOf(t).Place} }

// stuckPools finds the pools that blocking calls have used up.
func stuckPools(d *dump) []watch.Finding {
	var found []watch.Finding
	callers := sync.OnceValue(d.awaitingPools)
	for i := range d.Pools {
		if f := d.stuckPool(&d.Pools[i]); f != nil {
			callers().addTo(f, &d.Pools[i])
			found = append(found, *f)
		}
	}
	return found
}

// stuckPool returns a finding if most of a pool's workers have stayed in one kind of call or, where no stay can be
// known, if all are in one call. It leaves suspected orphans to the rule on orphans.
func (d *dump) stuckPool(p *watch.Pool) *watch.Finding {
	blocked := workersOf(p, func(t *watch.Thread) bool { return d.isInBlockingCall(t) && !d.isExplained(t) })
	if len(blocked) < 2 || p.Orphans.Value > 0 {
		return nil
	}
	stuck := commonest(those(blocked, d.hasStayed), func(t *watch.Thread) watch.State { return t.State })
	if d.areMostOf(stuck, p) {
		f := d.describeBlockedPool(p, stuck)
		f.Certainty = watch.Likely
		f.Confirm = "They have not woken, so see whether what they wait for still answers."
		d.allowForNextCalls(f, stuck[0])
		if d.mayRestOnSignal(stuck[0]) {
			f.Certainty = watch.Possible
			f.Confirm = "See in the code whether these tasks only wait there for work, or to be stopped."
		}
		return f
	}
	alike := commonest(blocked, d.callOf)
	if headcount(alike) < sizeOf(p) || !d.isExecutor(alike[0]) || p.Kind == watch.HystrixKind {
		return nil
	}
	// A live process will soon show whether the workers move.
	canBeFollowed := d.tellsStays(alike[0]) || d.Clock == watch.LiveClock
	// The common pool is for computing. There, calls that block do harm even if they end.
	if p.Name != commonPool && (len(alike) < fewestAlike || canBeFollowed) {
		return nil
	}
	f := d.describeBlockedPool(p, alike)
	d.rateByStay(f, alike)
	return f
}

// mayRestOnSignal reports whether a task waits for a latch or a permit in its own outermost method, as a loop would.
func (d *dump) mayRestOnSignal(t *watch.Thread) bool {
	stack := d.StackOf(t)
	waitsItself := len(stack.Own) == 1 && !slices.ContainsFunc(stack.Frames, func(frame watch.Frame) bool {
		return frame != stack.Place && !jdkCode.match(frame)
	})
	return waitsItself && d.isIn(t, signals) && !strings.HasPrefix(t.Name, commonPool)
}

// allowForNextCalls qualifies a finding that rests on the stays of workers whose dumps have no CPU times. The workers
// of a busy pool have the same stacks in every dump too. A live process is sampled often enough to see them move.
func (d *dump) allowForNextCalls(f *watch.Finding, example *watch.Thread) {
	if example.CPU.Known || d.isGoroutine(example) || !d.hasStayed(example) {
		return
	}
	f.Confirm = "These dumps have no CPU times, so a worker may be on its next call: see whether tasks end."
	// A backend that has every worker in every dump has used the pool up, even if its calls do end.
	allRead := example.State == watch.Reading && len(f.Members) == sizeOf(d.poolOf[example])
	if d.Clock != watch.LiveClock && !allRead {
		f.Certainty = watch.Possible
	}
}

// areMostOf reports whether some workers are over half of those that could take their work.
func (d *dump) areMostOf(workers []*watch.Thread, p *watch.Pool) bool {
	switch {
	case len(workers) < 2, len(workers) < fewestAlike && !d.isExecutor(workers[0]):
		return false
	case p.Kind == libraryKind: // a server has a goroutine for each idle connection too
		return 2*len(workers) > p.Active.Value
	case countCreators(workers) == 1: // two pools of goroutines may run one function
		fellows := workersOf(p, func(t *watch.Thread) bool { return t.Creator == workers[0].Creator })
		return 2*len(workers) > headcount(fellows)
	default:
		return 2*len(workers) > sizeOf(p)
	}
}

var acceptors = &markers{"internal/poll.(*FD).Accept"}

// stuckReaders finds the goroutines that have all stayed in one read of no known protocol. Listeners look the same,
// so it takes workers that no listener started, and a sender that waits to hand work over.
func stuckReaders(d *dump) []watch.Finding {
	if !slices.ContainsFunc(d.threads, func(t *watch.Thread) bool { return t.Reason == watch.AwaitsReceiver }) {
		return nil
	}
	var found []watch.Finding
	for i := range d.Pools {
		p := &d.Pools[i]
		readers := workersOf(p, func(t *watch.Thread) bool {
			return t.State == watch.Reading && d.hasStayed(t) && !d.isExplained(t) && !d.isIn(t, listeners)
		})
		areAll := p.Kind == watch.GoroutinesKind && len(readers) >= fewestAlike && len(readers) == len(p.Workers)
		if !areAll || countCreators(readers) > 1 || readers[0].Creator.ID == 0 {
			continue
		}
		if creator := d.byID[readers[0].Creator.ID]; creator != nil && d.isIn(creator, acceptors) {
			continue
		}
		f := d.describeBlockedPool(p, readers)
		f.Certainty = watch.Possible
		f.Confirm = "See in the code whether they await an answer, or only listen."
		found = append(found, *f)
	}
	return found
}

func (d *dump) describeBlockedPool(p *watch.Pool, workers []*watch.Thread) *watch.Finding {
	alike := commonest(workers, stackNumber)
	example := alike[0]
	tense, place := "are", d.where(example)
	if d.hasStayed(example) {
		tense = "have been"
	}
	if len(alike) < len(workers) && place != "" {
		place = fmt.Sprintf(", %d of them%s", headcount(alike), place)
	}
	f := &watch.Finding{
		ID:      PoolBlocked,
		Subject: poolSubject(p.Name),
		Why: fmt.Sprintf("%s %s %s%s%s.",
			shareOf(workers, p), tense, d.activity(example), d.forAtLeast(workers), place),
		Cause:   "A worker that waits can run no other task.",
		Fix:     "Give the wait a time limit, or move it off this pool.",
		Members: namesOf(workers),
	}
	switch {
	case (example.State == watch.Reading || d.isIn(example, channelReads)) && d.hasStayed(example):
		f.ID = StuckReading
		f.Cause = "A backend is slow or hung."
		f.Fix = "Give that client a read timeout."
	case example.State == watch.Reading:
		f.Cause = "The backend may be slow or hung."
		f.Fix = "Give that client a read timeout."
	case d.isIn(example, cacheWaits):
		f.Cause = d.describeLoader()
		f.Fix = "Give the loader a time limit, or refresh the value while the old one is served."
	case example.State == watch.Running && !d.isIn(example, fileCalls):
		f.Cause = "They use no CPU, so a native call holds them up, as a read from another process does."
	case example.State == watch.Running:
		f.Cause = "They use no CPU, so a disk or a full pipe holds them up in a call on a file."
		f.Fix = "See whether that disk answers, or whether anything reads that pipe."
	case example.State == watch.Sleeping:
		f.Cause = "A worker that sleeps can run no other task, which is harmless only if none is queued."
		f.Fix = "Schedule the next step rather than sleep until it."
	}
	if p.Name == commonPool {
		f.Cause += " The common pool has one worker fewer than the JVM has CPUs, and all parallel streams " +
			"and all async methods of CompletableFuture that name no executor share it."
		f.Fix = "Give blocking work an executor of its own."
	}
	return f
}

// describeLoader returns a sentence on the thread that is loading a cache's value, and has been for longest.
func (d *dump) describeLoader() string {
	loaders := those(d.threads, func(t *watch.Thread) bool { return d.isIn(t, cacheLoads) })
	if len(loaders) == 0 {
		return "No thread is seen to load the value."
	}
	loader := slices.MinFunc(loaders, func(a, b *watch.Thread) int { return cmp.Compare(a.Since, b.Since) })
	return fmt.Sprintf("The likely loader, %s, is %s.", loader.Name, d.doing(loader))
}
