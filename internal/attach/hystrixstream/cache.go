package hystrixstream

import (
	"maps"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/meters"
)

// A frameCache has the latest frame of each command and pool. A frame stays for as long as the stream
// does, because Turbine 1 does not repeat a frame that has not changed. The zero value is empty.
type frameCache struct {
	frames map[string]frame
	// unreported has the keys of the frames that have come since the last snapshot.
	unreported map[string]bool
}

func (c *frameCache) add(f frame) {
	if c.frames == nil {
		c.frames = map[string]frame{}
		c.unreported = map[string]bool{}
	}
	c.frames[f.key()] = f
	c.unreported[f.key()] = true
}

// snapshot drops the frames that Turbine has deleted, and describes the rest.
func (c *frameCache) snapshot(now time.Duration) watch.Snapshot {
	clear(c.unreported)
	maps.DeleteFunc(c.frames, func(_ string, f frame) bool { return f.DeleteData.trueOnAnyHost() })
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
