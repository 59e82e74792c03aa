package doctor

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A chainView is a chain as the rules see it. A part that the chain lacks is the zero value, in which every setting is
// unknown, so a rule needs no test for nil.
type chainView struct {
	guard  javaconf.Guard
	pool   javaconf.Pool
	client javaconf.Client
	// latency is how long a call takes, in milliseconds, or 0 if that is unknown.
	latency float64
}

// softenIfUndecided makes a note of a finding about a chain that the application may not have.
func (path *chainView) softenIfUndecided(f *javaconf.Finding) {
	if path.pool.Undecided || path.client.Undecided {
		f.Severity = javaconf.Info
		f.Why += " The code makes this only under a condition that may not hold."
	}
}

// A rule finds one kind of trouble in a chain.
type rule struct {
	// check returns nil if the chain is in order. It does not set the finding's Show.
	check func(*chainView) *javaconf.Finding
	// trigger is what makes the trouble show in a run.
	trigger trigger
}

var rules = []rule{
	{noReadTimeout, hungBackend},
	{orphanWindow, hungBackend},
	{retryStacksOrphans, hungBackend},
	{retryExceedsTimeout, hungBackend},
	{retryNonIdempotent, noTrigger},
	{unboundedQueue, overload},
	{maxNeverReached, overload},
	{thresholdShadowsSize, overload},
	{queueWaitExceedsTimeout, overload},
	{silentDiscard, overload},
	{poolExceedsConnections, overload},
}

func orZero[T any](part *T) T {
	if part == nil {
		var zero T
		return zero
	}
	return *part
}

// checkChains adds the rules' findings for each chain to an application.
func (d *Doctor) checkChains(app *javaconf.App, project *spring.Project) {
	failsStart := slices.ContainsFunc(app.Findings, javaconf.Finding.StopsStart)
	reported := reportedFindings{}
	hasTimedQueue := false
	for _, chain := range app.Chains {
		path := &chainView{
			guard:   orZero(chain.Guard),
			pool:    orZero(chain.Pool),
			client:  orZero(chain.Client),
			latency: d.Latency.Seconds() * 1000,
		}
		if path.guard.Timeout.Known && path.pool.EffectiveQueue.Above(0) {
			hasTimedQueue = true
		}
		for _, rule := range rules {
			f := rule.check(path)
			if f == nil {
				continue
			}
			isNew := reported.add(f, chain.Hypothetical)
			if !isNew {
				continue
			}
			f.At = cmp.Or(f.At, path.client.At)
			path.softenIfUndecided(f)
			if !failsStart {
				f.Show = d.reproduceCommand(project, f.ID, chain, rule.trigger)
			}
			app.Findings = append(app.Findings, *f)
		}
	}
	if hasTimedQueue && d.Latency == 0 {
		const unchecked = "The wait in a queue is not checked against the timeout without --latency."
		app.Assumptions = append(app.Assumptions, unchecked)
	}
}

// reportedFindings keeps chains that share a part from repeating its findings. It holds the evidence, which is the
// line and the figures, that has been reported for each kind of finding about each subject.
type reportedFindings map[findingKind][]string

type findingKind struct {
	id      findings.ID
	subject javaconf.Subject
}

// add records a finding, and reports whether the finding is new. From a hypothetical chain, a finding is new only if
// its subject has no finding of that ID yet.
func (r reportedFindings) add(f *javaconf.Finding, hypothetical bool) bool {
	kind := findingKind{f.ID, f.Subject}
	evidence := fmt.Sprint(f.At, f.Data)
	if slices.Contains(r[kind], evidence) || hypothetical && len(r[kind]) > 0 {
		return false
	}
	r[kind] = append(r[kind], evidence)
	return true
}
