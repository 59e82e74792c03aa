package findings

import (
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// stackRules infer from thread stacks what the engine would know outright. They have causes before their symptoms.
var stackRules = []func(d *dump) []watch.Finding{
	recursiveReadLocks,
	pinnedCarriers,
	blockedEventLoops,
	lockChains,
	unnamedLocks,
	stuckPools,
	stuckReaders,
	connectionWaits,
	burningThreads,
	orphanedGoroutines,
	unclosedBodies,
	threadLeaks,
	starvedPools,
	starvedSoloPools,
}

// longStay is longer than any healthy call that most of a pool would be in at once.
const longStay = 2 * time.Second

// causesInStacks applies stackRules.
func causesInStacks(s *watch.Snapshot, earlier []watch.Finding) []watch.Finding {
	if !s.Has().Stacks {
		return nil
	}
	d := newDump(s, earlier)
	for _, rule := range stackRules {
		d.record(rule(d))
	}
	found := d.found[len(earlier):]
	// What is only possible must not hide what is likely.
	slices.SortStableFunc(found, func(a, b watch.Finding) int {
		return falseFirst(a.Certainty == watch.Possible, b.Certainty == watch.Possible)
	})
	return found
}

// A dump is a snapshot that has stacks, with the indexes that keep the rules linear in the number of threads.
type dump struct {
	*watch.Snapshot
	threads []*watch.Thread
	byID    map[int64]*watch.Thread
	// poolOf has no entry for a thread of no pool.
	poolOf map[*watch.Thread]*watch.Pool
	// lockOwners has the owner of each lock, if the dump names the owner.
	lockOwners map[string]*watch.Thread
	// marked is the cache of isIn.
	marked map[markedStack]bool

	found []watch.Finding
	// explained has the names of the findings' members.
	explained map[string]bool
	// subjects has the subject of each finding.
	subjects map[watch.Subject]bool
}

type markedStack struct {
	markers *markers
	stack   int
}

func newDump(s *watch.Snapshot, found []watch.Finding) *dump {
	threadCount := len(s.Callers)
	for i := range s.Pools {
		threadCount += len(s.Pools[i].Workers)
	}
	d := &dump{
		Snapshot:   s,
		threads:    make([]*watch.Thread, 0, threadCount),
		byID:       make(map[int64]*watch.Thread, threadCount),
		poolOf:     make(map[*watch.Thread]*watch.Pool, threadCount),
		lockOwners: map[string]*watch.Thread{},
		marked:     map[markedStack]bool{},
		explained:  make(map[string]bool, threadCount),
		subjects:   map[watch.Subject]bool{},
	}
	for _, t := range s.Threads() {
		d.threads = append(d.threads, t)
		d.byID[t.ID] = t
	}
	for i := range s.Pools {
		for j := range s.Pools[i].Workers {
			d.poolOf[&s.Pools[i].Workers[j]] = &s.Pools[i]
		}
	}
	for _, lock := range s.Locks {
		if len(lock.Holders) > 0 {
			d.lockOwners[lock.Name] = d.byID[lock.Holders[0]]
		}
	}
	d.record(found)
	return d
}

func (d *dump) record(found []watch.Finding) {
	d.found = append(d.found, found...)
	for i := range found {
		d.subjects[found[i].Subject] = true
		for _, name := range found[i].Members {
			d.explained[name] = true
		}
	}
}

// anonymousGoroutine is the name that the goroutines of a profile share, if the profile only counts them.
const anonymousGoroutine = "goroutine"

// isExplained reports whether a finding is about a thread or, if the thread has no name of its own, about its pool.
func (d *dump) isExplained(t *watch.Thread) bool {
	if t.Name == anonymousGoroutine {
		return d.subjects[d.subjectOf(t)]
	}
	return d.explained[t.Name]
}

// isIn reports whether any frame of a thread is one of some markers.
func (d *dump) isIn(t *watch.Thread, m *markers) bool {
	key := markedStack{m, t.Stack}
	isIn, cached := d.marked[key]
	if !cached {
		isIn = slices.ContainsFunc(d.StackOf(t).Frames, m.match)
		d.marked[key] = isIn
	}
	return isIn
}

// stay returns how long a thread has been in one place, at the least.
func (d *dump) stay(t *watch.Thread) time.Duration { return d.At - t.Since }

func (d *dump) hasStayed(t *watch.Thread) bool { return d.stay(t) >= longStay && !d.isCounted(t) }

// isCounted reports whether a thread is a goroutine of a profile that only counts them. Even one that a label names may
// be on its next request, as such a profile has no arguments.
func (d *dump) isCounted(t *watch.Thread) bool {
	const mainID = 1
	return t.Creator == watch.Creator{} && t.ID != mainID && d.isGoroutine(t)
}

// shortestStay returns how long all of some threads have been in their places. There must be a thread.
func (d *dump) shortestStay(threads []*watch.Thread) time.Duration {
	shortest := d.stay(threads[0])
	for _, t := range threads {
		shortest = min(shortest, d.stay(t))
	}
	return shortest
}

// tellsStays reports whether the threads have been followed for long enough that one which has not stayed has moved.
// A goroutine that is only counted cannot be followed.
func (d *dump) tellsStays(t *watch.Thread) bool {
	return d.Tracked >= longStay && !d.isCounted(t)
}

// isGoroutine goes by the files of the thread's frames, because a snapshot does not name its runtime.
func (d *dump) isGoroutine(t *watch.Thread) bool {
	frames := d.StackOf(t).Frames
	return len(frames) > 0 && strings.Contains(frames[len(frames)-1].Location, ".go:")
}

// workersOf returns the workers of a pool that meet a condition.
func workersOf(p *watch.Pool, meets func(*watch.Thread) bool) []*watch.Thread {
	var workers []*watch.Thread
	for i := range p.Workers {
		if meets(&p.Workers[i]) {
			workers = append(workers, &p.Workers[i])
		}
	}
	return workers
}

// those returns the threads that meet a condition.
func those(threads []*watch.Thread, meets func(*watch.Thread) bool) []*watch.Thread {
	var met []*watch.Thread
	for _, t := range threads {
		if meets(t) {
			met = append(met, t)
		}
	}
	return met
}

// headcount includes the goroutines that a thread stands for.
func headcount(threads []*watch.Thread) int {
	count := len(threads)
	for _, t := range threads {
		count += t.Unlisted
	}
	return count
}

// sizeOf returns the number of a pool's workers that the dump shows.
func sizeOf(p *watch.Pool) int {
	size := len(p.Workers)
	for i := range p.Workers {
		size += p.Workers[i].Unlisted
	}
	return size
}

// groupBy returns the threads that share each key, the largest group first.
func groupBy[K comparable](threads []*watch.Thread, keyOf func(*watch.Thread) K) [][]*watch.Thread {
	type group struct {
		threads []*watch.Thread
		size    int
	}
	var groups []*group
	byKey := map[K]*group{}
	for _, t := range threads {
		key := keyOf(t)
		if byKey[key] == nil {
			byKey[key] = &group{}
			groups = append(groups, byKey[key])
		}
		byKey[key].threads = append(byKey[key].threads, t)
		byKey[key].size += 1 + t.Unlisted
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return b.size - a.size })
	sorted := make([][]*watch.Thread, len(groups))
	for i, g := range groups {
		sorted[i] = g.threads
	}
	return sorted
}

// commonest returns the largest group of threads that share a key, or nil if there are no threads.
func commonest[K comparable](threads []*watch.Thread, keyOf func(*watch.Thread) K) []*watch.Thread {
	if len(threads) == 0 {
		return nil
	}
	return groupBy(threads, keyOf)[0]
}

func stackNumber(t *watch.Thread) int { return t.Stack }

func namesOf(threads []*watch.Thread) []string {
	names := make([]string, len(threads))
	for i, t := range threads {
		names[i] = t.Name
	}
	return names
}

// falseFirst is a comparison that sorts false before true.
func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	default:
		return 1
	}
}
