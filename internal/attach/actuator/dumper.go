package actuator

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
	"github.com/pooltop/pooltop/internal/threaddump/jvmdump"
)

// dumpGrace is the longest that fresh metrics are held back, to be shown with a dump under way.
const dumpGrace = 200 * time.Millisecond

var errResting = errors.New("the next dump is not due yet")

// A dumper takes thread dumps in the background, one at a time.
type dumper struct {
	*Actuator
	// address is nil if the endpoint is not exposed.
	address *url.URL
	now     func() time.Duration
	tracker threaddump.Tracker
	last    dumpResult
	// pending delivers the dump under way. It is nil if there is none.
	pending chan dumpResult
	// asked is true once latest has been called.
	asked bool
}

type dumpResult struct {
	snapshot watch.Snapshot
	err      error
}

func newDumper(a *Actuator, address *url.URL, now func() time.Duration) *dumper {
	return &dumper{
		Actuator: a,
		address:  address,
		now:      now,
		tracker:  threaddump.Tracker{Timeout: a.timeout},
		last:     dumpResult{err: errResting},
	}
}

// latest starts a dump if one is due, and returns the last dump that has ended. Only the first call
// waits for a slow dump, since that sample may be the only one that is printed.
func (d *dumper) latest(ctx context.Context) (watch.Snapshot, error) {
	if d.address == nil {
		return watch.Snapshot{}, errUnlisted
	}
	if d.pending == nil && d.schedule.Remaining() == 0 {
		d.start(ctx)
	}
	if !d.asked {
		d.asked = true
		d.wait()
	}
	if d.pending != nil {
		select {
		case d.last = <-d.pending:
			d.pending = nil
		case <-time.After(min(dumpGrace, d.every)):
		}
	}
	return d.last.snapshot, d.last.err
}

func (d *dumper) start(ctx context.Context) {
	result := make(chan dumpResult, 1)
	d.pending = result
	go func() {
		snapshot, err := d.schedule.Take(func() (watch.Snapshot, error) { return d.fetch(ctx) })
		result <- dumpResult{snapshot, err}
	}()
}

// wait returns once no dump is under way.
func (d *dumper) wait() {
	if d.pending != nil {
		d.last = <-d.pending
		d.pending = nil
	}
}

func (d *dumper) fetch(ctx context.Context) (watch.Snapshot, error) {
	text, err := d.client.Text(ctx, d.address, "application/json")
	if err != nil {
		return watch.Snapshot{}, err
	}
	found, err := jvmdump.ReadJSON(text)
	if len(found) == 0 || found[0].CutAt > 0 {
		return watch.Snapshot{}, cmp.Or(err, errors.New("its threaddump is not a whole thread dump"))
	}
	return d.tracker.Add(&found[0], d.now()), nil
}
