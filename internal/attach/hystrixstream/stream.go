// Package hystrixstream follows a hystrix.stream, or Turbine's sum of several.
package hystrixstream

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"sync"
	"time"

	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/attach/web"
	"github.com/pooltop/pooltop/internal/base/limits"
)

const (
	// Nothing marks the end of a round of frames but a pause, or the start of the next.
	pause = 150 * time.Millisecond
	// emptyAfter is how long a stream of only pings is given to show a command.
	emptyAfter = 2 * time.Second
)

// A Stream is a probe.Probe.
type Stream struct {
	Client *web.Client
	URL    *url.URL
}

// Follow implements probe.Probe.
func (s Stream) Follow(ctx context.Context, sink probe.Sink) error {
	var mu sync.Mutex
	var known board
	ended := false
	show := func() {
		sink.Report(known.snapshot(sink.Now()))
	}
	quiet := time.AfterFunc(time.Hour, func() {
		mu.Lock()
		defer mu.Unlock()
		if !ended {
			show()
		}
	})
	defer quiet.Stop()
	err := s.Client.Events(ctx, s.URL, func() { quiet.Reset(emptyAfter) }, func(data string) error {
		mu.Lock()
		defer mu.Unlock()
		var f frame
		switch err := json.Unmarshal([]byte(data), &f); {
		case err != nil:
			return errors.New("it sent something that is not a frame of Hystrix's")
		case f.Type != commandType && f.Type != poolType:
			return nil
		case len(known.frames) >= limits.WatchedPools.Max:
			return limits.WatchedPools
		case known.fresh[f.key()]:
			show()
		}
		known.add(f, sink.Now())
		quiet.Reset(pause)
		return nil
	})
	mu.Lock()
	defer mu.Unlock()
	if ended = true; len(known.fresh) > 0 {
		show()
	}
	return err
}
