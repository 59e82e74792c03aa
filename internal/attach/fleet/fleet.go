// Package fleet asks a Prometheus server for the pools of every instance that it scrapes.
package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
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

const (
	history = 3 * time.Minute
	step    = 5 * time.Second
)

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
}

// Open returns the instances that match a selector, such as {job="shop"}, or all of them.
func Open(ctx context.Context, client *web.Client, selector string, every time.Duration) (*Fleet, error) {
	connection, err := api.NewClient(api.Config{Address: client.URL.String(), Client: client.Client})
	if err != nil {
		return nil, err
	}
	f := &Fleet{client: client, server: v1.NewAPI(connection), every: every}
	f.known, f.poolJobs = instances{}, map[model.LabelValue]bool{}
	f.matchers = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(selector), "{"), "}")
	f.poolQuery = fmt.Sprintf("{__name__=~%q,%s}", strings.Join(meters.Names(), "|"), f.matchers)
	_, _, _, err = f.server.Query(ctx, "count("+f.poolQuery+")", time.Time{})
	return f, explain(err)
}

// Follow implements probe.Probe.
func (f *Fleet) Follow(ctx context.Context, sink probe.Sink) error {
	if err := f.recall(ctx, sink); err != nil {
		return explain(err)
	}
	return probe.Poll(ctx, func() (time.Duration, error) {
		began := time.Now()
		answers, err := f.ask(ctx)
		if err != nil {
			return 0, explain(err)
		}
		s := f.sample(answers, sink.Now())
		if len(s.Pools)+len(s.Commands)+len(s.Down) > limits.WatchedPools.Max {
			return 0, limits.WatchedPools
		}
		sink.Report(s)
		return max(f.every, 10*time.Since(began)), nil
	})
}

// answers are the server's, for one instant.
type answers struct {
	pools model.Vector
	// down has the up series of every target that is down, and downMatching of those that match
	// the selector. The selector may name a label that only the pools' series have.
	down, downMatching model.Vector
	warnings           []string
}

func (f *Fleet) ask(ctx context.Context) (a answers, err error) {
	var at time.Time // the server's own now, until an answer has told it
	query := func(expression string) (model.Vector, error) {
		value, warnings, _, err := f.server.Query(ctx, expression, at)
		a.warnings = append(a.warnings, warnings...)
		samples, _ := value.(model.Vector)
		if len(samples) > 0 {
			at = samples[0].Timestamp.Time()
		}
		return samples, err
	}
	if a.pools, err = query(f.poolQuery); err != nil {
		return a, err
	}
	if a.down, err = query("up == 0"); err != nil || len(a.down) == 0 || f.matchers == "" {
		return a, err
	}
	a.downMatching, err = query(`{__name__="up",` + f.matchers + "} == 0")
	return a, err
}

// sample keeps an instance, in its last state, for as long as its target is down. Prometheus drops
// the series of a target at its first failed scrape, and a hung process fails its scrapes.
func (f *Fleet) sample(a answers, now time.Duration) watch.Snapshot {
	current := instancesOf(a.pools, time.Now())
	f.learnJobs(current)
	matching := map[model.Fingerprint]bool{}
	for _, up := range a.downMatching {
		matching[up.Metric.Fingerprint()] = true
	}
	otherJobs := map[string]bool{}
	for _, up := range a.down {
		target := meters.ProcessLabels(up.Metric)
		switch job := target[model.JobLabel]; {
		case current.keepDown(target, f.known):
		case matching[up.Metric.Fingerprint()], f.matchers == "" && f.poolJobs[job]:
			if _, present := current[target.Fingerprint()]; !present {
				current[target.Fingerprint()] = instance{labels: target, down: true}
			}
		case f.matchers == "":
			otherJobs[string(job)] = true
		}
	}
	f.known = current

	s := current.snapshot(now)
	if len(s.Pools) == 0 {
		probe.AddNotice(&s, "No instance that matches has the metrics of a pool.")
	}
	if len(otherJobs) > 0 {
		jobs := strings.Join(slices.Sorted(maps.Keys(otherJobs)), ", ")
		probe.AddNotice(&s, "Targets are down in jobs that have shown no pools: "+jobs+".")
	}
	for _, warning := range slices.Compact(slices.Sorted(slices.Values(a.warnings))) {
		withoutSecrets := f.client.Sanitise(errors.New(warning)).Error()
		probe.AddNotice(&s, "Instances may be missing. Prometheus warns: "+withoutSecrets)
	}
	return s
}

func (f *Fleet) learnJobs(seen instances) {
	for _, each := range seen {
		f.poolJobs[each.labels[model.JobLabel]] = true
	}
}

func explain(err error) error {
	if failure, is := errors.AsType[*v1.Error](err); is && failure.Type == v1.ErrBadData {
		_, cause, _ := strings.Cut(failure.Msg, "parse error: ")
		return fmt.Errorf(`--match should be like {job="shop"}, and Prometheus says: %s`, cmp.Or(cause, failure.Msg))
	} else if is {
		return fmt.Errorf("it does not answer as a Prometheus server: %w", err)
	}
	return err
}

// recall gives sink the last minutes, and learns from them the last state of each instance.
func (f *Fleet) recall(ctx context.Context, sink probe.Sink) error {
	now := time.Now()
	span := v1.Range{Start: now.Add(-history), End: now.Add(-step), Step: step}
	answer, _, _, err := f.server.QueryRange(ctx, f.poolQuery, span)
	if err != nil {
		return err
	}
	series, _ := answer.(model.Matrix)
	byTime := map[model.Time]model.Vector{}
	for _, each := range series {
		for _, point := range each.Values {
			byTime[point.Timestamp] = append(byTime[point.Timestamp], &model.Sample{Metric: each.Metric, Value: point.Value})
		}
	}
	var past []watch.Snapshot
	for _, at := range slices.Sorted(maps.Keys(byTime)) {
		ago := min(max(now.Sub(at.Time()), 0), history)
		then := instancesOf(byTime[at], now.Add(-ago))
		past = append(past, then.snapshot(ago))
		maps.Copy(f.known, then)
		f.learnJobs(then)
	}
	sink.Backfill(past)
	return nil
}
