package fixes

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/scenarios"
)

const (
	// An endless run is followed to the first whole minute that is at least lookAhead after the present.
	lookAhead = 30 * time.Second
	// settling is how long the trouble that was under way may take to clear after a change.
	settling = 10 * time.Second
	// fewestCopies is how many copies the budget must be enough for. It bounds the length of a copy.
	fewestCopies = 8
)

var (
	errRealClockOnly = errors.New("the scenario needs the real clock")
	errTooLong       = errors.New("the run is too long to copy")
)

// A bench runs copies of a run within one budget of events, and sets each beside the copy that has no change.
type bench struct {
	// The copies differ from the instant from, and are followed to the horizon or to their end.
	from, horizon time.Duration
	// cutShort is true if the budget has brought the horizon forward.
	cutShort      bool
	unchanged     outcome
	eventsLeft    int
	eventsPerCopy int
}

func newBench(ctx context.Context, unchanged scenarios.Script, from, now time.Duration) (*bench, error) {
	b := &bench{from: from, horizon: clock.Forever, eventsLeft: limits.TrialEvents.Max}
	b.eventsPerCopy = b.eventsLeft / fewestCopies
	if unchanged.Endless() {
		b.horizon = (now + lookAhead).Truncate(time.Minute) + time.Minute
	}
	var err error
	b.unchanged, err = b.run(ctx, unchanged)
	// A fix may let more work through, and even the unchanged copy takes one more step to stop at a new horizon.
	b.eventsPerCopy *= 2
	if errors.Is(err, errTooLong) && b.unchanged.until > from+time.Second {
		b.cutShort = true
		b.horizon = (b.unchanged.until - 1).Truncate(time.Second)
		b.unchanged, err = b.run(ctx, unchanged)
	}
	return b, err
}

// try runs a changed copy.
func (b *bench) try(ctx context.Context, changed scenarios.Script) (contrast, error) {
	after, err := b.run(ctx, changed)
	c := contrast{before: b.unchanged, after: after, from: b.from, cutShort: b.cutShort}
	c.before.atEnd[latency], c.after.atEnd[latency] = mostMoved(c.before.latencies, c.after.latencies)
	c.before.atEnd[queueWait], c.after.atEnd[queueWait] = mostMoved(c.before.queueWaits, c.after.queueWaits)
	return c, err
}

// mostMoved returns the two figures of the name whose figures differ most. Percentiles cannot be added up, and the
// largest may be of a load or a pool that the change has nothing to do with.
func mostMoved(before, after map[string]int64) (was, is int64) {
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if max(before[name]-after[name], after[name]-before[name]) > max(was-is, is-was) {
			was = before[name]
			is = after[name]
		}
	}
	return was, is
}

// run returns how a copy went. With an error, only the outcome's until is of use.
func (b *bench) run(ctx context.Context, script scenarios.Script) (o outcome, err error) {
	run, err := script.Start()
	if err != nil {
		return o, errRealClockOnly // the script has been started before, so only its clock can be in the way
	}
	defer run.Stop()
	allowed := min(b.eventsPerCopy, b.eventsLeft)
	used := 0
	defer func() { b.eventsLeft -= used }()
	for _, stop := range []struct {
		at      time.Duration
		figures *figures
	}{
		{b.from - 1, &o.atChange},
		{min(b.from+settling, b.horizon), &o.whenSettled},
		{b.horizon, &o.atEnd},
	} {
		for more := stop.at >= 0; more && used < allowed && ctx.Err() == nil; used++ {
			more = run.Step(ctx, stop.at)
		}
		snapshot := run.Snapshot()
		o.until = snapshot.At
		switch {
		case ctx.Err() != nil:
			return o, ctx.Err()
		case run.Err() != nil:
			return o, run.Err()
		case used >= allowed:
			return o, errTooLong
		}
		*stop.figures = countsIn(&snapshot)
		o.unanswered = unansweredIn(&snapshot)
	}
	o.finish(run.ReportWith(nil))
	return o, nil
}
