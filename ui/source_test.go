package ui

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
)

// fullEngine returns an engine whose pool "p" has its only worker busy, and has rejected a task.
func fullEngine(t *testing.T) *engine.Engine {
	t.Helper()
	e := engine.New(clock.NewVirtual())
	t.Cleanup(e.Close)
	if _, err := e.NewPool("p", engine.Defaults(engine.JDK)); err != nil {
		t.Fatal(err)
	}
	err := e.Set(watch.Change{Path: "pools.p.core", Value: "1"}, watch.Change{Path: "pools.p.queue", Value: "0"})
	if err != nil {
		t.Fatal(err)
	}
	task := func(ctx context.Context) error { return e.Sleep(ctx, time.Hour) }
	if _, err := e.Submit(t.Context(), "p", task); err != nil {
		t.Fatal(err)
	}
	if _, err := e.Submit(t.Context(), "p", task); !errors.Is(err, engine.ErrRejected) {
		t.Fatalf("the second task got %v, want a rejection", err)
	}
	return e
}

func TestAnEngineIsShownAsALiveProcessWithFindings(t *testing.T) {
	snapshot := newPlayback("shop", fullEngine(t)).Snapshot()
	if snapshot.Name != "shop" || snapshot.Clock != watch.LiveClock {
		t.Errorf("name %q and clock %q, want shop and live", snapshot.Name, snapshot.Clock)
	}
	if len(snapshot.Findings) == 0 {
		t.Error("a full pool that rejects has no finding")
	}
}

func TestAnEnginesSettingsCanBeChanged(t *testing.T) {
	e := fullEngine(t)
	controls, ok := newPlayback("", e).(watch.Controls)
	if !ok {
		t.Fatal("an engine is read-only")
	}
	if err := controls.Set(watch.Change{Path: "pools.p.core", Value: "3"}); err != nil {
		t.Fatal(err)
	}
	if got := coreOf(e); got != "3" {
		t.Errorf("core is %s, want 3", got)
	}
	if err := controls.Cancel(404); err == nil || errors.Is(err, errOnlySettings) {
		t.Errorf("cancelling an unknown call got %v, want the engine's own error", err)
	}
	if err := controls.Do(watch.Action{Verb: watch.Purge, Target: "p"}); err != nil {
		t.Errorf("a purge got %v", err)
	}
}

func TestASourceWithoutSettingsIsReadOnly(t *testing.T) {
	source := struct{ watch.Source }{fullEngine(t)}
	if _, ok := newPlayback("", source).(watch.Controls); ok {
		t.Error("the playback has controls")
	}
}

func TestClosingLeavesNoFeedOnTheSource(t *testing.T) {
	e := fullEngine(t)
	playback := newPlayback("", e)
	playback.Subscribe(1)
	if !e.Watched(watch.TimedOut) {
		t.Fatal("the feed is not the engine's")
	}
	playback.Close()
	if e.Watched(watch.TimedOut) {
		t.Error("the engine still collects events")
	}
}

func coreOf(e *engine.Engine) string {
	for _, setting := range e.Settings() {
		if setting.Path == "pools.p.core" {
			return setting.Value
		}
	}
	return ""
}
