package probe_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/dev/probetest"
)

// A slowProcess is a Probe whose every dump takes the same time.
type slowProcess struct {
	schedule *probe.Schedule
	takes    time.Duration
	failure  error
	frozen   atomic.Bool

	mu    sync.Mutex
	dumps []time.Duration // when each began
}

func (p *slowProcess) Follow(ctx context.Context, sink probe.Sink) error {
	return p.schedule.Follow(ctx, sink, p)
}

func (p *slowProcess) Ping(ctx context.Context) error {
	if p.frozen.Load() {
		return errors.Join(probe.Sleep(ctx, probe.MaxSilence), probe.ErrSilent)
	}
	return nil
}

func (p *slowProcess) Dump(ctx context.Context, now func() time.Duration) (watch.Snapshot, error) {
	p.mu.Lock()
	p.dumps = append(p.dumps, now())
	p.mu.Unlock()
	err := probe.Sleep(ctx, p.takes)
	return watch.Snapshot{At: now()}, errors.Join(err, p.failure)
}

func (p *slowProcess) dumpTimes() []time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.dumps)
}

func TestEveryDumpIsFollowedByARestThatIsAnnounced(t *testing.T) {
	for notice, failure := range map[string]error{
		"the next is due at":  nil,
		"Trying again in 50s": errors.New("it broke off"),
	} {
		synctest.Test(t, func(t *testing.T) {
			process := &slowProcess{schedule: probe.NewSchedule(time.Second), takes: 500 * time.Millisecond}
			process.failure = failure
			watcher := probetest.Watch(t, process)
			time.Sleep(time.Minute)
			want := []time.Duration{0, 50500 * time.Millisecond}
			if got := process.dumpTimes(); !slices.Equal(got, want) {
				t.Errorf("with failure %v, it dumped at %v, want %v", failure, got, want)
			}
			if got := watcher.Snapshot().Notice; !strings.Contains(got, notice) {
				t.Errorf("%q lacks %q", got, notice)
			}
		})
	}
}

func TestAHangShowsDuringARest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		process := &slowProcess{schedule: probe.NewSchedule(time.Second), takes: 500 * time.Millisecond}
		watcher := probetest.Watch(t, process)
		time.Sleep(2 * time.Second)
		process.frozen.Store(true)
		time.Sleep(time.Second + probe.MaxSilence)
		if s := watcher.Snapshot(); !s.Stale {
			t.Errorf("%+v", s)
		}
	})
}

func TestAHangIsNotTakenForASlowDump(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		process := &slowProcess{schedule: probe.NewSchedule(time.Second), takes: time.Millisecond}
		process.frozen.Store(true)
		watcher := probetest.Watch(t, process)
		time.Sleep(2 * time.Second)
		process.frozen.Store(false)
		time.Sleep(probe.MaxSilence)
		if s := watcher.Snapshot(); s.Stale || s.Notice != "" {
			t.Errorf("%+v", s)
		}
	})
}
