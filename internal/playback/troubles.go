package playback

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// calm is how long a trouble must have been absent to be new when it comes back.
const calm = 3 * time.Second

// A trouble is one way for the calls of one pool or command to go wrong.
type trouble struct {
	kind   watch.EventKind
	target string
}

// troubles tells new trouble from more of the same.
type troubles struct {
	feed     *watch.Feed
	lastSeen map[trouble]time.Duration
}

func followTroubles(source watch.Source) troubles {
	return troubles{
		feed:     source.Subscribe(watch.Unbounded, watch.TimedOut, watch.Refused, watch.BreakerChanged),
		lastSeen: map[trouble]time.Duration{},
	}
}

// anyNew reads the events since its last call, and reports whether one of them is new trouble.
func (t troubles) anyNew() (found bool) {
	events, _ := t.feed.Read()
	for i := range events {
		e := &events[i]
		if isRecovery := e.Kind == watch.BreakerChanged && e.Outcome != watch.Failure; isRecovery {
			continue
		}
		this := trouble{e.Kind, e.Target}
		last, seen := t.lastSeen[this]
		found = found || !seen || e.At-last > calm
		t.lastSeen[this] = e.At
	}
	return found
}
