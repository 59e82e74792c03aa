package tui_test

import (
	"context"
	"errors"
	"io/fs"
	"sync"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui"
)

func exportingWith(all []tui.Entry, export tui.ExportFunc) []tui.Entry {
	all[0].Export = export
	return all
}

// keeping returns an ExportFunc that only keeps its request.
func keeping(kept *tui.ExportRequest) tui.ExportFunc {
	return func(_ context.Context, request tui.ExportRequest) error {
		*kept = request
		return nil
	}
}

// ends returns the first and the last snapshot of some footage.
func ends(t *testing.T, footage tui.Footage) (first, last watch.Snapshot) {
	t.Helper()
	reel, err := footage.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer reel.Close()
	reel.Advance(t.Context(), 0)
	first = reel.Snapshot()
	if reel.Advance(t.Context(), clock.Forever) {
		t.Fatal("the reel never ends")
	}
	return first, reel.Snapshot()
}

func TestAnExportIsOfWhatWasShownAtTheKey(t *testing.T) {
	var request tui.ExportRequest
	onScreen(t, exportingWith(entries(t, "orphan-pileup"), keeping(&request)), tui.Options{}, func(s *screen) {
		s.wait(5 * time.Second).keys("] m rang enter 2").wait(3 * time.Second)
		s.keys("x").shows("orphan-pileup.html").wait(time.Second).keys("enter").wait(frameTime)
		s.shows("Wrote orphan-pileup.html")

		_, last := ends(s.T, request.Footage)
		if last.At != request.Now || request.Now.Round(time.Second) != 8*time.Second || request.View != 1 {
			t.Errorf("the footage ends at %v, for view %d at %v", last.At, request.View, request.Now)
		}
		if last.Pools[0].Max.Value != 9 || request.Footage.Edited == "" || len(request.Footage.Notes) != 1 {
			t.Errorf("the user's change or note is missing: %+v", request.Footage)
		}
		if len(last.Findings) == 0 || len(last.Findings[0].Fixes) == 0 {
			t.Errorf("no fix was tried: %+v", last.Findings)
		}
		if len(request.Frame.Rows) != 35 {
			t.Errorf("the frame is\n%s", request.Frame.Text())
		}
	})
}

func TestAnExportAsksBeforeItOverwritesAndSaysWhyItFails(t *testing.T) {
	export := func(ctx context.Context, request tui.ExportRequest) error {
		switch {
		case request.Path == "old.md" && !request.Overwrite:
			return fs.ErrExist
		case request.Path == "full.md":
			return errors.New("the disk is full")
		case request.Path == "bug.md":
			panic("out of range")
		case request.Path == "slow.md":
			request.OnProgress(0.25)
			<-ctx.Done()
		}
		return ctx.Err()
	}
	onScreen(t, exportingWith(entries(t, "hystrix-timeout"), export), tui.Options{}, func(s *screen) {
		s.keys("x old.md enter").wait(frameTime).shows("old.md exists").keys("n").wait(frameTime).lacks("Wrote")
		s.keys("x old.md enter").wait(frameTime).keys("y").wait(frameTime).shows("Wrote old.md")
		s.keys("x full.md enter").wait(frameTime).shows("Cannot export: the disk is full")
		s.keys("x bug.md enter").wait(frameTime).shows("a bug in pooltop: out of range")
		s.keys("x slow.md enter").wait(frameTime).shows("slow.md: 25%").keys("esc").shows("Nothing was written")
	})
}

// crowdedProcess is a watched process of a thousand threads.
type crowdedProcess struct {
	watch.Hub
	began func() time.Time
}

func (*crowdedProcess) Play() {}

func (*crowdedProcess) Close() {}

func (p *crowdedProcess) Snapshot() watch.Snapshot {
	return watch.Snapshot{
		Clock:        watch.LiveClock,
		At:           time.Since(p.began()),
		Capabilities: &watch.Capabilities{},
		Pools:        []watch.Pool{{Name: "web"}},
		Callers:      make([]watch.Thread, 1000),
	}
}

func TestAWatchedProcessIsExportedWithItsLatestPast(t *testing.T) {
	skipIfShort(t)
	var request tui.ExportRequest
	process := &crowdedProcess{began: sync.OnceValue(time.Now)}
	onScreen(t, exportingWith(only(process), keeping(&request)), tui.Options{}, func(s *screen) {
		s.resize(40, 12)
		for _, c := range []struct{ wait, from, to time.Duration }{
			{10500 * time.Millisecond, 0, 10500 * time.Millisecond},
			{50 * time.Second, 12 * time.Second, 60600 * time.Millisecond}, // 49 takes fit
		} {
			s.wait(c.wait).keys("x enter").wait(frameTime)
			if first, last := ends(s.T, request.Footage); first.At != c.from || last.At != c.to {
				t.Errorf("the tape has %v to %v, want %v to %v", first.At, last.At, c.from, c.to)
			}
		}
	})
}
