package fleet

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	v1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
)

// answers holds the server's answers to the queries of one sample, which are all for one instant.
type answers struct {
	pools model.Vector
	// down has the up series of every target that is down, and downMatching of those that match
	// the selector. The selector may name a label that only the pools' series have.
	down, downMatching model.Vector
	warnings           []string
}

func (f *Fleet) query(ctx context.Context) (a answers, err error) {
	var at time.Time // the server's own now, until an answer has told it
	evaluate := func(expression string) (model.Vector, error) {
		value, warnings, _, err := f.server.Query(ctx, expression, at)
		a.warnings = append(a.warnings, warnings...)
		samples, _ := value.(model.Vector)
		if len(samples) > 0 {
			at = samples[0].Timestamp.Time()
		}
		return samples, err
	}
	a.pools, err = evaluate(f.poolQuery)
	if err != nil {
		return a, err
	}
	a.down, err = evaluate("up == 0")
	if err != nil || len(a.down) == 0 || f.matchers == "" {
		return a, err
	}
	a.downMatching, err = evaluate(`{__name__="up",` + f.matchers + "} == 0")
	return a, err
}

// backfill gives sink the snapshots of the last historySpan, and learns from them the last state of each instance.
func (f *Fleet) backfill(ctx context.Context, sink probe.Sink) error {
	ctx, cancel := context.WithTimeoutCause(ctx, maxHistoryWait, errSlowHistory)
	defer cancel()
	now := time.Now()
	span := v1.Range{Start: now.Add(-historySpan), End: now.Add(-historyStep), Step: historyStep}
	answer, _, _, err := f.server.QueryRange(ctx, f.poolQuery, span)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	series, _ := answer.(model.Matrix)
	byTime := map[model.Time]model.Vector{}
	for _, each := range series {
		for _, point := range each.Values {
			sample := &model.Sample{Metric: each.Metric, Value: point.Value}
			byTime[point.Timestamp] = append(byTime[point.Timestamp], sample)
		}
	}
	var past []watch.Snapshot
	for _, at := range slices.Sorted(maps.Keys(byTime)) {
		ago := min(max(now.Sub(at.Time()), 0), historySpan)
		then := instancesOf(byTime[at], now.Add(-ago))
		past = append(past, then.snapshot(ago))
		maps.Copy(f.known, then)
		f.learnJobs(then)
	}
	sink.Backfill(past)
	return nil
}
