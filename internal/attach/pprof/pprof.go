// Package pprof watches a Go service through its goroutine profile. attach.Recognise makes its
// probe, a [Profile].
package pprof

import (
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/url"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/attach/web"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/threaddump"
	"github.com/pooltop/pooltop/internal/threaddump/godump"
)

// The values of the profile's debug parameter.
const (
	// debugBinary is debugCount as gzipped protobuf, which also has the runtime's frames. Those tell a send from a
	// receive, and a running goroutine from a waiting one.
	debugBinary = "0"
	// debugCount has the labels, and counts alike goroutines. The process runs while it is collected.
	debugCount = "1"
	// debugList has each goroutine's ID and wait. It stops the world while it prints every frame,
	// and starts over each time that its buffer proves too small.
	debugList = "2"
)

// The most that a process may have for its goroutines to be listed.
const (
	maxListedGoroutines = 2000
	maxListedFrames     = 20 * maxListedGoroutines
)

// A Profile is the probe.Probe of net/http/pprof's goroutines. It is not safe for concurrent use.
type Profile struct {
	client   *web.Client
	address  *url.URL
	schedule *probe.Schedule
	tracker  threaddump.Tracker
	leaks    leakCheck
}

// NewProfile returns the probe of the goroutine profile at an address. Its samples are at least every apart.
func NewProfile(client *web.Client, address *url.URL, every time.Duration) *Profile {
	return &Profile{client: client, address: address, schedule: probe.NewSchedule(every)}
}

// Follow implements probe.Probe.
func (p *Profile) Follow(ctx context.Context, sink probe.Sink) error {
	p.tracker.Reset() // the process may have been restarted
	p.leaks.counts = nil
	return p.schedule.Follow(ctx, sink, p)
}

// Ping implements probe.Dumper, by asking for pprof's index. The check for leaks is made here rather than in Dump,
// because the process runs on while it is made, so its time must not count as a pause.
func (p *Profile) Ping(ctx context.Context) error {
	if err := p.client.Ping(ctx, p.address.JoinPath("../")); err != nil {
		return err
	}
	p.checkForLeaks(ctx)
	return nil
}

// Dump implements probe.Dumper. It counts the goroutines each time before it has them listed,
// because their number can grow a thousandfold between two samples.
func (p *Profile) Dump(ctx context.Context, now func() time.Duration) (watch.Snapshot, error) {
	dump, err := p.fetch(ctx, debugCount)
	switch {
	case err != nil:
		return watch.Snapshot{}, err
	case godump.HasLabelledPools(dump): // a list would lose the labels
	case isTooLargeToList(dump):
		// The text's count stands if the binary one cannot be had.
		if precise, err := p.fetchBinary(ctx); err == nil {
			dump = precise
		}
		dump.Caveat = "Listing this many goroutines would freeze the process, so they are only counted: " +
			"they have no IDs, creators or times."
	default:
		dump, err = p.fetch(ctx, debugList)
		if err != nil {
			return watch.Snapshot{}, err
		}
	}
	p.leaks.mark(dump)
	return p.tracker.Add(dump, now()), nil
}

func isTooLargeToList(dump *threaddump.Dump) bool {
	frames := 0
	for i := range dump.Threads {
		frames += len(dump.Threads[i].Stack.Frames)
	}
	return len(dump.Threads) > maxListedGoroutines || frames > maxListedFrames
}

func (p *Profile) fetch(ctx context.Context, debug string) (*threaddump.Dump, error) {
	text, err := p.client.Text(ctx, withDebug(p.address, debug), "text/plain")
	if err != nil {
		return nil, err
	}
	dumps, err := godump.ReadText(text)
	if len(dumps) == 0 {
		return nil, cmp.Or(err, errors.New("its answer is not a goroutine dump"))
	}
	dump := &dumps[0]
	if dump.CutAt > 0 {
		dump.Caveat = cmp.Or(dump.Caveat, "The dump is cut off, so goroutines are missing.")
	}
	return dump, nil
}

func (p *Profile) fetchBinary(ctx context.Context) (*threaddump.Dump, error) {
	reply, err := p.client.Get(ctx, withDebug(p.address, debugBinary), "application/octet-stream")
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	unpacked, err := gzip.NewReader(reply.Body)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(unpacked, int64(limits.ProfileBytes.Max)+1))
	if err != nil {
		return nil, err
	}
	dump, err := godump.ReadProtobuf(string(data))
	return &dump, err
}

func withDebug(profile *url.URL, debug string) *url.URL {
	address := *profile
	query := address.Query()
	query.Set("debug", debug)
	address.RawQuery = query.Encode()
	return &address
}
