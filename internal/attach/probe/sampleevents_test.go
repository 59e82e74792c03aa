package probe_test

import (
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
)

func TestOnlyAThreadThatHasChangedGetsAnEvent(t *testing.T) {
	const s = time.Second
	steps := []struct {
		name    string
		thread  watch.Thread
		dumpAge time.Duration
		want    int
	}{
		{"first seen", watch.Thread{State: watch.Reading, Since: s}, 0, 1},
		{"the same dump, aged", watch.Thread{State: watch.Reading, Since: 2 * s}, s, 0},
		{"in another read", watch.Thread{State: watch.Reading, Since: 3 * s}, 0, 1},
		{"orphaned", watch.Thread{State: watch.Reading, Since: 3 * s, Orphaned: watch.Known(4 * s)}, 0, 1},
		{"idle", watch.Thread{State: watch.Idle, Since: 5 * s}, 0, 1},
		{"idle again", watch.Thread{State: watch.Idle, Since: 6 * s}, 0, 0},
	}
	var events probe.SampleEvents
	for _, step := range steps {
		got := 0
		sample := watch.Snapshot{DumpAge: step.dumpAge, Callers: []watch.Thread{step.thread}}
		events.Publish(&sample, func(*watch.Event) { got++ })
		if got != step.want {
			t.Errorf("%s: %d events, want %d", step.name, got, step.want)
		}
	}
}
