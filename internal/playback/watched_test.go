package playback_test

import (
	"context"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/playback"
)

// halfSettable reports two saturated pools, and has settings only for the first.
type halfSettable struct{ watch.Controls }

func (halfSettable) Settings() []watch.Setting { return []watch.Setting{{Path: "pools.orders.core"}} }

func (halfSettable) Follow(ctx context.Context, sink probe.Sink) error {
	two := watch.Known(2)
	saturated := func(name string) watch.Pool {
		return watch.Pool{Name: name, Core: two, Max: two, Ceiling: two, Active: two, Queued: two}
	}
	sink.Report(watch.Snapshot{
		Capabilities: &watch.Capabilities{Settings: true},
		Pools:        []watch.Pool{saturated("orders"), saturated("jetty")},
	})
	<-ctx.Done()
	return ctx.Err()
}

func TestAFindingSuggestsOnlyASettingThatTheProcessHas(t *testing.T) {
	watched := playback.Watch(probe.Target{Probe: halfSettable{}}, nil)
	defer watched.Close()
	watched.Follow(t.Context(), func() (more bool) { return false })
	found := watched.Snapshot().Findings
	if len(found) != 2 || found[0].Setting != "pools.orders.core" || found[1].Setting != "" || found[1].Try != "" {
		t.Errorf("got %+v", found)
	}
}

func TestAWatchWithoutControlsIsReadOnly(t *testing.T) {
	watched := playback.Watch(probe.Target{Probe: halfSettable{}}, nil)
	defer watched.Close()
	if _, changeable := watched.Playback(nil).(watch.Controls); changeable {
		t.Error("the interface could change the process")
	}
}
