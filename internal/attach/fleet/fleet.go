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
	"github.com/pooltop/pooltop/internal/limits"
)

const (
	history = 3 * time.Minute
	step    = 5 * time.Second
)

// A Fleet is a probe.Probe.
type Fleet struct {
	server v1.API
	query  string
	every  time.Duration
}

// Open returns the instances that match a selector, such as {job="shop"}, or all of them.
func Open(ctx context.Context, client *web.Client, selector string, every time.Duration) (*Fleet, error) {
	connection, err := api.NewClient(api.Config{Address: client.URL.String(), Client: client.Client})
	if err != nil {
		return nil, err
	}
	matchers := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(selector), "{"), "}")
	query := fmt.Sprintf("{__name__=~%q,%s}", strings.Join(meters.Names(), "|"), matchers)
	f := &Fleet{v1.NewAPI(connection), query, every}
	_, _, _, err = f.server.Query(ctx, "count("+query+")", time.Time{})
	return f, explain(err)
}

// Follow implements probe.Probe.
func (f *Fleet) Follow(ctx context.Context, sink probe.Sink) error {
	if err := f.recall(ctx, sink); err != nil {
		return explain(err)
	}
	return probe.Poll(ctx, func() (time.Duration, error) {
		began := time.Now()
		answer, _, _, err := f.server.Query(ctx, f.query, time.Time{})
		samples, _ := answer.(model.Vector)
		s := snapshot(samples)
		switch s.At = sink.Now(); {
		case err != nil:
			return 0, explain(err)
		case len(s.Pools)+len(s.Commands) > limits.WatchedPools.Max:
			return 0, limits.WatchedPools
		case len(s.Pools) == 0:
			s.Notice = "No instance that matches has the metrics of a pool."
		}
		sink.See(s)
		return max(f.every, 10*time.Since(began)), nil
	})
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

func (f *Fleet) recall(ctx context.Context, sink probe.Sink) error {
	now := time.Now()
	answer, _, _, err := f.server.QueryRange(ctx, f.query, v1.Range{Start: now.Add(-history), End: now.Add(-step), Step: step})
	series, _ := answer.(model.Matrix)
	byTime := map[model.Time]model.Vector{}
	for _, each := range series {
		for _, point := range each.Values {
			byTime[point.Timestamp] = append(byTime[point.Timestamp], &model.Sample{Metric: each.Metric, Value: point.Value})
		}
	}
	var past []watch.Snapshot
	for _, at := range slices.Sorted(maps.Keys(byTime)) {
		s := snapshot(byTime[at])
		s.At = min(max(now.Sub(at.Time()), 0), history)
		past = append(past, s)
	}
	sink.Recall(past)
	return err
}

// snapshot names each pool after its instance, and puts the worst first.
func snapshot(samples model.Vector) watch.Snapshot {
	type target struct{ job, instance model.LabelValue }
	targets, jobs := map[target]model.Vector{}, map[model.LabelValue]int{}
	for _, sample := range samples {
		t := target{sample.Metric[model.JobLabel], sample.Metric[model.InstanceLabel]}
		if targets[t] = append(targets[t], sample); len(targets[t]) == 1 {
			jobs[t.instance]++
		}
	}
	all := watch.Snapshot{Sampled: true}
	for t, samples := range targets {
		one, prefix := meters.Snapshot(samples), string(t.instance)+"/"
		if jobs[t.instance] > 1 {
			prefix = string(t.job) + "/" + prefix
		}
		for _, p := range one.Pools {
			p.Name = prefix + p.Name
			all.Pools = append(all.Pools, p)
		}
		for _, c := range one.Commands {
			if c.Name = prefix + c.Name; c.Pool != "" {
				c.Pool = prefix + c.Pool
			}
			all.Commands = append(all.Commands, c)
		}
	}
	slices.SortFunc(all.Pools, func(a, b watch.Pool) int {
		return cmp.Or(slices.Compare(trouble(&b), trouble(&a)), cmp.Compare(a.Name, b.Name))
	})
	slices.SortFunc(all.Commands, func(a, b watch.Command) int {
		return cmp.Or(cmp.Compare(b.Breaker, a.Breaker), cmp.Compare(a.Name, b.Name))
	})
	return all
}

// trouble goes by the share of a pool that orphans hold, then its queue, then the share that is busy.
func trouble(p *watch.Pool) []float64 {
	whole := float64(max(cmp.Or(p.Ceiling, p.Size).Value, 1))
	return []float64{float64(p.Orphans.Value) / whole, float64(p.Queued.Value), float64(p.Active.Value) / whole}
}
