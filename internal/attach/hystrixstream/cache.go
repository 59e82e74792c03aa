package hystrixstream

import (
	"maps"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/meters"
)

// frameLifetime is how long a command or a pool is still shown after the stream has stopped sending it.
const frameLifetime = 30 * time.Second

// A frameCache has the latest frame of each command and pool. The zero value is empty.
type frameCache struct {
	frames map[string]receivedFrame
	// unreported has the keys of the frames that have come since the last snapshot.
	unreported map[string]bool
}

type receivedFrame struct {
	frame
	at time.Duration
}

func (c *frameCache) add(f frame, now time.Duration) {
	if c.frames == nil {
		c.frames = map[string]receivedFrame{}
		c.unreported = map[string]bool{}
	}
	c.frames[f.key()] = receivedFrame{f, now}
	c.unreported[f.key()] = true
}

// snapshot drops the frames that have expired or that Turbine has deleted, and describes the rest.
func (c *frameCache) snapshot(now time.Duration) watch.Snapshot {
	clear(c.unreported)
	maps.DeleteFunc(c.frames, func(_ string, f receivedFrame) bool {
		return f.DeleteData.trueOnAnyHost() || now-f.at > frameLifetime
	})
	snapshot := watch.Snapshot{At: now, Capabilities: &watch.Capabilities{}}
	for _, key := range slices.Sorted(maps.Keys(c.frames)) {
		if f := c.frames[key]; f.Type == poolType {
			snapshot.Pools = append(snapshot.Pools, f.pool())
		} else {
			snapshot.Commands = append(snapshot.Commands, f.command())
		}
	}
	meters.InferOrphans(&snapshot)
	if len(c.frames) == 0 {
		snapshot.Notice = "The stream has no command yet: Hystrix reports one only after its first call."
	}
	return snapshot
}
