package doctor

import (
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A link is a chain whose missing parts are empty rather than nil, so that all in them is unknown.
type link struct {
	javaconf.Guard
	pool   javaconf.Pool
	client javaconf.Client
	// latency is in milliseconds, and 0 if it is unknown.
	latency float64
}

// A rule returns a finding with no ID if a chain is in order.
type rule struct {
	check func(link) javaconf.Finding
	// shownBy is the trouble under which the finding can be watched.
	shownBy trouble
}

var rules = []rule{
	{noReadTimeout, hangs}, {orphanWindow, hangs}, {retryStacksOrphans, hangs}, {retryExceedsTimeout, hangs}, {retryNonIdempotent, none},
	{unboundedQueue, overload}, {maxNeverReached, overload}, {thresholdShadowsSize, overload}, {queueWaitExceedsTimeout, overload},
	{silentDiscard, overload}, {poolExceedsConnections, overload},
}

func orEmpty[T any](part *T) (value T) {
	if part != nil {
		value = *part
	}
	return value
}

// diagnose adds the findings of each chain. A spare one adds only those of a new kind for their subject.
func (d *Doctor) diagnose(app *javaconf.App, project *spring.Project) {
	told, queued := map[string]bool{}, false
	willStart := !slices.ContainsFunc(app.Findings, func(f javaconf.Finding) bool { return f.Data["fails_start"] == true })
	for _, chain := range app.Chains {
		l := link{orEmpty(chain.Guard), orEmpty(chain.Pool), orEmpty(chain.Client), d.Latency.Seconds() * 1000}
		queued = queued || l.Timeout.Known && l.pool.Depth.On()
		for _, rule := range rules {
			f := rule.check(l)
			kind, whole := fmt.Sprint(f.ID, " ", f.Subject), fmt.Sprint(f.ID, f.Subject, f.At, f.Data)
			if f.ID == "" || told[whole] || chain.Spare && told[kind] {
				continue
			}
			if told[kind], told[whole] = true, true; willStart {
				f.Show = d.command(project, f.ID, chain, rule.shownBy)
			}
			app.Findings = append(app.Findings, f)
		}
	}
	if queued && d.Latency == 0 {
		app.Assumptions = append(app.Assumptions, "The wait in a queue is not checked against the timeout without --latency.")
	}
}

// A figures is what a finding's arithmetic is done on.
type figures map[string]javaconf.Value

func warning(id findings.ID, subject javaconf.Subject, at javaconf.Place, data figures, why, fix string) javaconf.Finding {
	f := javaconf.Finding{ID: id, Severity: javaconf.Warning, Subject: subject, At: at, Data: javaconf.Data{}, Why: why, Fix: fix}
	for name, value := range data {
		f.Data[name] = value.JSON()
	}
	return f
}
