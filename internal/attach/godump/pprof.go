package godump

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/attach/threads"
	"github.com/pooltop/pooltop/internal/attach/web"
)

// A Profile is the probe.Probe of net/http/pprof's goroutines.
type Profile struct {
	Client *web.Client
	URL    *url.URL
	Every  time.Duration
}

// Follow implements probe.Probe. debug=1 has the labels, and debug=2 the IDs and the waits,
// so it takes the first if a pool is labelled, and otherwise the second.
func (p Profile) Follow(ctx context.Context, sink probe.Sink) error {
	debug := "1"
	if first, err := p.dump(ctx, debug); err != nil {
		return err
	} else if !hasPools(first) {
		debug = "2"
	}
	var tracker threads.Tracker
	return probe.Poll(ctx, func() (time.Duration, error) {
		began := time.Now()
		d, err := p.dump(ctx, debug)
		wait := max(p.Every, probe.Rest(time.Since(began)))
		if err == nil {
			sink.See(tracker.Add(d, sink.Now()))
		}
		return wait, err
	})
}

func (p Profile) dump(ctx context.Context, debug string) (*threads.Dump, error) {
	address, query := *p.URL, p.URL.Query()
	query.Set("debug", debug)
	address.RawQuery = query.Encode()
	text, err := p.Client.Text(ctx, &address, "text/plain")
	if err != nil {
		return nil, err
	}
	dumps, err := ReadText(text)
	if len(dumps) == 0 {
		return nil, cmp.Or(err, errors.New("its answer is not a goroutine dump"))
	}
	return &dumps[0], nil
}
