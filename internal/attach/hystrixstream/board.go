package hystrixstream

import (
	"maps"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/meters"
)

// forgetAfter is how long a frame stands for something that the stream has stopped sending.
const forgetAfter = 30 * time.Second

// A board has the latest frame of each command and pool. The zero value is empty.
type board struct {
	frames map[string]dated
	// fresh has the keys of those that have come since the last snapshot.
	fresh map[string]bool
}

type dated struct {
	frame
	at time.Duration
}

func (b *board) add(f frame, now time.Duration) {
	if b.frames == nil {
		b.frames, b.fresh = map[string]dated{}, map[string]bool{}
	}
	b.frames[f.key()], b.fresh[f.key()] = dated{f, now}, true
}

func (b *board) snapshot(now time.Duration) watch.Snapshot {
	clear(b.fresh)
	maps.DeleteFunc(b.frames, func(_ string, f dated) bool { return f.DeleteData.onSome() || now-f.at > forgetAfter })
	s := watch.Snapshot{At: now, Capabilities: &watch.Capabilities{}}
	for _, key := range slices.Sorted(maps.Keys(b.frames)) {
		if f := b.frames[key]; f.Type == poolType {
			s.Pools = append(s.Pools, f.pool())
		} else {
			s.Commands = append(s.Commands, f.command())
		}
	}
	if meters.InferOrphans(&s); len(b.frames) == 0 {
		s.Notice = "The stream has no command yet: Hystrix reports one only after its first call."
	}
	return s
}
