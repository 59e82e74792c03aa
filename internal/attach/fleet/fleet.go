// Package fleet asks a Prometheus server for the pools of every instance that it scrapes.
// The attach command calls [Open] for --prometheus, and watches the [Fleet].
package fleet

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/api"
	v1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/meters"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/attach/web"
	"github.com/pooltop/pooltop/internal/base/limits"
)

// A watch begins with the last historySpan, sampled every historyStep.
const (
	historySpan = 3 * time.Minute
	historyStep = 5 * time.Second
)

// maxHistoryWait is how long the first sample may be held back for the history.
const maxHistoryWait = 3 * time.Second

var errSlowHistory = fmt.Errorf("no answer in %v", maxHistoryWait)

// restFactor keeps the server busy with pooltop's queries for at most about a tenth of the time.
const restFactor = 10

// A Fleet is a probe.Probe. It is not safe for concurrent use.
type Fleet struct {
	client *web.Client
	server v1.API
	// matchers are those of the user's selector, and poolQuery finds the pools' series that match.
	matchers, poolQuery string
	every               time.Duration

	// known has each instance of the last sample, or of the history, with its last state.
	known instances
	// poolJobs are the jobs in which some instance has been seen to have pools.
	poolJobs map[model.LabelValue]bool
	// hasHistory is true once the server has answered a query of the history.
	hasHistory bool
}

// Open returns the probe of the instances that match a selector, such as {job="shop"}. An empty
// selector matches every instance. Open fails if the server does not accept the selector.
func Open(ctx context.Context, client *web.Client, selector string, every time.Duration) (*Fleet, error) {
	connection, err := api.NewClient(api.Config{Address: client.URL.String(), Client: client.Client})
	if err != nil {
		return nil, err
	}
	matchers := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(selector), "{"), "}")
	f := &Fleet{
		client:    client,
		server:    v1.NewAPI(statusClient{connection}),
		matchers:  matchers,
		poolQuery: fmt.Sprintf("{__name__=~%q,%s}", strings.Join(meters.Names(), "|"), matchers),
		every:     every,
		known:     instances{},
		poolJobs:  map[model.LabelValue]bool{},
	}
	_, _, _, err = f.server.Query(ctx, "count("+f.poolQuery+")", time.Time{})
	return f, explain(err)
}

// Follow implements probe.Probe.
func (f *Fleet) Follow(ctx context.Context, sink probe.Sink) error {
	historyErr := f.backfill(ctx, sink)
	f.hasHistory = f.hasHistory || historyErr == nil
	return probe.Poll(ctx, func() (time.Duration, error) {
		began := time.Now()
		answers, err := f.query(ctx)
		if err != nil {
			return 0, explain(err)
		}
		s := f.sample(answers, sink.Now())
		if len(s.Pools)+len(s.Commands)+len(s.Down) > limits.WatchedPools.Max {
			return 0, limits.WatchedPools
		}
		if !f.hasHistory {
			cause := f.client.Sanitise(historyErr)
			probe.AddNotice(&s, fmt.Sprintf("There is no history, because its query failed: %v.", cause))
		}
		sink.Report(s)
		return max(f.every, restFactor*time.Since(began)), nil
	})
}

// sample returns the snapshot of the server's answers, and remembers the instances in it.
func (f *Fleet) sample(a answers, now time.Duration) watch.Snapshot {
	current := instancesOf(a.pools, time.Now())
	f.learnJobs(current)
	otherJobs := f.addDownTargets(current, a)
	f.known = current

	snapshot := current.snapshot(now)
	if len(snapshot.Pools) == 0 {
		probe.AddNotice(&snapshot, "No instance that matches has the metrics of a pool.")
	}
	if len(otherJobs) > 0 {
		jobs := strings.Join(otherJobs, ", ")
		probe.AddNotice(&snapshot, "Targets are down in jobs that have shown no pools: "+jobs+".")
	}
	for _, warning := range slices.Compact(slices.Sorted(slices.Values(a.warnings))) {
		probe.AddNotice(&snapshot, "Instances may be missing. Prometheus warns: "+f.client.SanitiseText(warning))
	}
	return snapshot
}

// addDownTargets keeps an instance, in its last state, for as long as its target is down. Prometheus
// drops the series of a target at its first failed scrape, and a hung process fails its scrapes.
// Without a selector, it also returns the jobs that have a target down and have never shown a pool.
func (f *Fleet) addDownTargets(current instances, a answers) (otherJobs []string) {
	matching := map[model.Fingerprint]bool{}
	for _, up := range a.downMatching {
		matching[up.Metric.Fingerprint()] = true
	}
	for _, up := range a.down {
		target := meters.ProcessLabels(up.Metric)
		job := target[model.JobLabel]
		wasKnown := current.keepDown(target, f.known)
		switch {
		case wasKnown:
		case matching[up.Metric.Fingerprint()], f.matchers == "" && f.poolJobs[job]:
			if _, present := current[target.Fingerprint()]; !present {
				current[target.Fingerprint()] = instance{labels: target, down: true}
			}
		case f.matchers == "":
			otherJobs = append(otherJobs, string(job))
		}
	}
	slices.Sort(otherJobs)
	return slices.Compact(otherJobs)
}

func (f *Fleet) learnJobs(seen instances) {
	for _, each := range seen {
		f.poolJobs[each.labels[model.JobLabel]] = true
	}
}
