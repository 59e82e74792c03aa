// Package actuator watches a Spring Boot application: its thread dump for the workers, and
// its metrics for the limits and queues. attach.Recognise makes its probe, an [Actuator].
package actuator

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/meters"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/attach/web"
	"github.com/pooltop/pooltop/internal/threaddump"
)

var errNothingExposed = errors.New(
	"it exposes neither threads nor pools' metrics; see management.endpoints.web.exposure.include")

// An Actuator is a probe.Probe. It makes do with whichever endpoints are exposed.
type Actuator struct {
	client         *web.Client
	base           *url.URL
	every, timeout time.Duration
	schedule       *probe.Schedule
}

// New returns the probe of the endpoints under base. every is the time between readings of the
// metrics, and timeout is the Timeout of a threaddump.Tracker.
func New(client *web.Client, base *url.URL, every, timeout time.Duration) *Actuator {
	return &Actuator{client: client, base: base, every: every, timeout: timeout, schedule: probe.NewSchedule(every)}
}

// Follow implements probe.Probe. Actuator's dump always searches the heap, and so needs long
// rests. The metrics are read all through them, and shown with the latest dump.
func (a *Actuator) Follow(ctx context.Context, sink probe.Sink) error {
	exposed, err := discover(ctx, a.client, a.base)
	if err != nil {
		return err
	}
	reader := &metricsReader{client: a.client, endpoints: exposed}
	dumps := newDumper(a, exposed.threadDump, sink.Now)
	var pools merger
	ctx, stop := context.WithCancel(ctx)
	defer dumps.wait()
	defer stop()
	return probe.Poll(ctx, func() (time.Duration, error) {
		samples, metricsErr := reader.read(ctx)
		if metricsErr != nil && !isUnexposed(metricsErr) {
			return 0, metricsErr
		}
		dumped, dumpErr := dumps.latest(ctx)
		snapshot := meters.Snapshot(samples)
		snapshot.At = sink.Now()
		switch {
		case dumpErr == nil:
			snapshot = pools.merge(threaddump.Aged(dumped, snapshot.At), snapshot)
		case metricsErr == nil && exposed.threadDump == nil:
			snapshot.Notice = "No workers are shown, because the threaddump endpoint is not exposed."
		case metricsErr == nil:
			snapshot.Notice = fmt.Sprintf("No workers are shown, because %v.", a.client.Sanitise(dumpErr))
		case exposed.threadDump == nil:
			return 0, errNothingExposed
		case isUnexposed(dumpErr):
			return 0, errors.Join(errNothingExposed, dumpErr)
		default:
			return 0, a.schedule.Postpone(dumpErr)
		}
		a.addRestNotice(&snapshot)
		sink.Report(snapshot)
		return a.every, nil
	})
}

// addRestNotice says when the next dump is due and how old the threads are, if the rest is long.
func (a *Actuator) addRestNotice(s *watch.Snapshot) {
	notice := a.schedule.Notice()
	if age := s.DumpAge.Truncate(time.Second); notice != "" && age > 0 {
		notice = fmt.Sprintf("The threads are as they were %s ago. %s", watch.Brief(age), notice)
	}
	probe.AddNotice(s, notice)
}

// isUnexposed reports whether an error means that an endpoint is absent or forbidden, rather than failing.
func isUnexposed(err error) bool {
	if status, answered := errors.AsType[*web.StatusError](err); answered {
		return status.Code < http.StatusInternalServerError && status.Code != http.StatusTooManyRequests
	}
	return errors.Is(err, errUnlisted) || errors.Is(err, meters.ErrNone)
}
