// Package actuator watches a Spring Boot application: its thread dump for the workers, and
// its metrics for the limits and queues.
package actuator

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/jvmdump"
	"github.com/pooltop/pooltop/internal/attach/meters"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/attach/threads"
	"github.com/pooltop/pooltop/internal/attach/web"
)

// An Actuator is a probe.Probe. It makes do with whichever endpoints are exposed.
type Actuator struct {
	Client *web.Client
	// URL is the one that the endpoints are under.
	URL            *url.URL
	Every, Timeout time.Duration
}

// Follow implements probe.Probe.
func (a Actuator) Follow(ctx context.Context, sink probe.Sink) error {
	tracker, figures := threads.Tracker{Timeout: a.Timeout}, &metrics{Actuator: a}
	return probe.Poll(ctx, func() (time.Duration, error) {
		began := time.Now()
		dump, noDump := a.dump(ctx)
		wait, at := max(a.Every, probe.Rest(time.Since(began))), sink.Now()
		if noDump != nil && !isHidden(noDump) {
			return 0, noDump
		}
		samples, noMetrics := figures.read(ctx)
		s := meters.Snapshot(samples)
		switch {
		case noMetrics != nil && !isHidden(noMetrics):
			return 0, noMetrics
		case noMetrics != nil && noDump != nil:
			return 0, errors.Join(errors.New("it exposes neither threads nor pools' metrics; see management.endpoints.web.exposure.include"), noDump)
		case noDump != nil:
			s.At, s.Notice, wait = at, "No workers are shown, because "+noDump.Error()+".", a.Every
		default:
			s = merge(tracker.Add(dump, at), s)
		}
		sink.See(s)
		return wait, nil
	})
}

// isHidden reports whether an error is that of an endpoint that is not for us, rather than a failure.
func isHidden(err error) bool {
	status, is := errors.AsType[*web.StatusError](err)
	return errors.Is(err, meters.ErrNone) || is && status.Code < http.StatusInternalServerError && status.Code != http.StatusTooManyRequests
}

func (a Actuator) dump(ctx context.Context) (*threads.Dump, error) {
	text, err := a.Client.Text(ctx, a.URL.JoinPath("threaddump"), "application/json")
	if err != nil {
		return nil, err
	}
	dumps, err := jvmdump.ReadJSON(text)
	if len(dumps) == 0 || dumps[0].CutAt > 0 {
		return nil, cmp.Or(err, errors.New("its threaddump is not a whole thread dump"))
	}
	return &dumps[0], nil
}

// prefixes are those of the threads of Boot's own beans. Any other's is its name, unless it is set.
var prefixes = map[string]string{"applicationTaskExecutor": "task", "taskScheduler": "scheduling"}

// merge gives each measured pool its workers, where their names show that they are its.
func merge(dumped, measured watch.Snapshot) watch.Snapshot {
	for _, p := range measured.Pools {
		seen := dumped.Pool(cmp.Or(prefixes[p.Name], p.Name))
		if seen == nil {
			dumped.Pools = append(dumped.Pools, p)
			continue
		}
		if p.Kind == watch.BorrowKind { // which has no threads of its own
			p.Name += " (slots)"
			dumped.Pools = append(dumped.Pools, p)
			continue
		}
		p.Workers, p.Size, p.Active, p.Orphans = seen.Workers, seen.Size, seen.Active, cmp.Or(p.Orphans, seen.Orphans)
		p.Orphans.Value = min(p.Orphans.Value, p.Active.Value)
		*seen = p
	}
	dumped.Commands = measured.Commands
	return dumped
}
