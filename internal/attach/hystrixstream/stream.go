// Package hystrixstream follows a hystrix.stream, or Turbine's sum of several. attach.Recognise
// makes its probe, a [Stream].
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
	// roundPause is the silence that ends a round of frames. Otherwise only the next round's start does.
	roundPause = 150 * time.Millisecond
	// firstFrameWait is how long a stream of only pings is given to show a command.
	firstFrameWait = 2 * time.Second
)

// A Stream is the probe.Probe of the stream at a URL.
type Stream struct {
	Client *web.Client
	URL    *url.URL
}

// Follow implements probe.Probe. It reports a snapshot after each round of frames.
func (s Stream) Follow(ctx context.Context, sink probe.Sink) error {
	f := &follower{sink: sink}
	defer f.close()
	return s.Client.Events(ctx, s.URL, f.open, f.receive)
}

// A follower is one call of Follow.
type follower struct {
	sink probe.Sink

	mu    sync.Mutex
	cache frameCache
	// quiet reports a snapshot once the stream has paused. It is nil unless the stream is open.
	quiet *time.Timer
}

func (f *follower) open() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.quiet = time.AfterFunc(firstFrameWait, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.quiet != nil {
			f.report()
		}
	})
}

func (f *follower) receive(data string) error {
	var received frame
	if json.Unmarshal([]byte(data), &received) != nil {
		return errors.New("it sent something that is not a frame of Hystrix's")
	}
	if received.Type != commandType && received.Type != poolType {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.cache.frames) >= limits.WatchedPools.Max {
		return limits.WatchedPools
	}
	if f.cache.unreported[received.key()] { // the next round has begun
		f.report()
	}
	f.cache.add(received)
	f.quiet.Reset(roundPause)
	return nil
}

// close reports the frames of an unfinished round. Nothing is reported after close returns.
func (f *follower) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.quiet != nil {
		f.quiet.Stop()
		f.quiet = nil
	}
	if len(f.cache.unreported) > 0 {
		f.report()
	}
}

// report must be called with mu held.
func (f *follower) report() { f.sink.Report(f.cache.snapshot(f.sink.Now())) }
