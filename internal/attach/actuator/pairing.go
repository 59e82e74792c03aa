package actuator

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/meters"
)

// An evidence reports whether a pool of the metrics and a pool of a dump may be the same pool.
type evidence func(measured, dumped *watch.Pool) bool

// A pairing finds out which pool of a dump each pool of the metrics is.
type pairing struct {
	// measured and dumped have the pools that are still unpaired.
	measured, dumped []*watch.Pool
	// joined has the name of the dumped pool of each measured pool.
	joined map[string]string
}

func newPairing(measured, dumped []watch.Pool) *pairing {
	p := &pairing{joined: map[string]string{}}
	for i := range measured {
		if measured[i].Kind != watch.BorrowKind { // which has no threads of its own
			p.measured = append(p.measured, &measured[i])
		}
	}
	for i := range dumped {
		p.dumped = append(p.dumped, &dumped[i])
	}
	return p
}

// join pairs the pools that match each other and no other unpaired pool.
func (p *pairing) join(matches evidence) {
	candidates := map[*watch.Pool][]*watch.Pool{}
	for _, measured := range p.measured {
		for _, dumped := range p.dumped {
			if matches(measured, dumped) {
				candidates[measured] = append(candidates[measured], dumped)
				candidates[dumped] = append(candidates[dumped], measured)
			}
		}
	}
	isPaired := func(pool *watch.Pool) bool {
		return len(candidates[pool]) == 1 && len(candidates[candidates[pool][0]]) == 1
	}
	for _, measured := range p.measured {
		if isPaired(measured) {
			p.joined[measured.Name] = candidates[measured][0].Name
		}
	}
	p.measured = slices.DeleteFunc(p.measured, isPaired)
	p.dumped = slices.DeleteFunc(p.dumped, isPaired)
}

// hasSameName holds for a bean that leaves its threads their default prefix, which is the bean's name.
func hasSameName(measured, dumped *watch.Pool) bool { return measured.Name == dumped.Name }

// bootPrefixes has the prefix of the threads of each of Boot's own executors, by bean name.
var bootPrefixes = map[string]string{"applicationTaskExecutor": "task", "taskScheduler": "scheduling"}

// jettyPrefix matches the default name of a QueuedThreadPool, which ends in the pool's hash code.
var jettyPrefix = regexp.MustCompile(`^qtp\d*$`)

// hasLibraryName holds for threads that are named as Boot, Resilience4j or Jetty names those of the measured pool.
func hasLibraryName(measured, dumped *watch.Pool) bool {
	if measured.Kind == meters.JettyKind {
		return jettyPrefix.MatchString(dumped.Name)
	}
	return dumped.Name == bootPrefixes[measured.Name] || dumped.Name == "bulkhead-"+measured.Name
}

// hasSimilarName holds for names such as mailTaskExecutor and Mail-Pool, unless the metrics rule the threads out.
func hasSimilarName(measured, dumped *watch.Pool) bool {
	hasNoThreads := measured.Size == watch.Known(0)
	hasTooMany := measured.Ceiling.Known && dumped.Size.Value > measured.Ceiling.Value
	if !isExecutor(dumped) || hasNoThreads || hasTooMany {
		return false
	}
	subject := subjectOf(measured.Name)
	return subject != "" && subject == subjectOf(dumped.Name)
}

// fillers matches the parts of a name that any pool might have.
var fillers = regexp.MustCompile(`[^\pL\pN]|executor|exec|service|threads?|pool|tasks?|workers?|async`)

// subjectOf returns what is left of a pool's name without its case and its fillers.
func subjectOf(name string) string { return fillers.ReplaceAllString(strings.ToLower(name), "") }

// hasSameSize holds for executors with as many threads. The threads that the metrics count must be
// somewhere in the dump, so a sole candidate is the pool.
func hasSameSize(measured, dumped *watch.Pool) bool {
	return isExecutor(measured) && isExecutor(dumped) && measured.Size.Value > 0 && measured.Size == dumped.Size
}

// isEquallyBusy holds for executors of one size of which every worker is busy. A smaller count of
// busy workers changes too fast to be evidence.
func isEquallyBusy(measured, dumped *watch.Pool) bool {
	return hasSameSize(measured, dumped) && measured.Active == measured.Size && dumped.Active == dumped.Size
}

func isExecutor(pool *watch.Pool) bool {
	return pool.Kind == watch.JDKKind || pool.Kind == watch.SpringKind
}
