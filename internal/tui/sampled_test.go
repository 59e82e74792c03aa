package tui_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/threaddump/dumpfile"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

func onDumps(t *testing.T, pattern string, test func(*screen)) {
	t.Helper()
	files, _ := filepath.Glob("../../testdata/dumps/" + pattern)
	series, err := dumpfile.Series(files, nil, time.Second)
	if err != nil {
		t.Fatal(err)
	}
	open := func(watch.Clock) (tui.Playback, error) { return playback.Dumps(series), nil }
	onScreen(t, []tui.Entry{{Name: pattern, Open: open}}, tui.Options{}, test)
}

func TestASeriesOfDumpsIsATimeline(t *testing.T) {
	onDumps(t, "tomcat-jdk17-series-?.txt", func(s *screen) {
		for _, size := range [][2]int{{80, 24}, {160, 48}} {
			file := filepath.Join("testdata", fmt.Sprintf("dumps-%dx%d.txt", size[0], size[1]))
			golden(s.T, file, s.resize(size[0], size[1]).frame()+"\n")
		}
		s.keys("(").shows("DUMP 2.5s", "┤ 4.15s").keys("( (").shows("DUMP 0.0s").keys(") )").shows("DUMP 4.1s")
		s.keys("3").shows("10 waiting", "> com.example.shop.Web$QuoteServlet.doGet")
		s.keys("/ implRead enter").lacks("10 waiting").shows("6 reading")
		s.keys("e").shows("read-only")
	})
}

func TestABlockedThreadNamesWhoHoldsItsLock(t *testing.T) {
	onDumps(t, "locks-jdk17-jstack.txt", func(s *screen) {
		s.keys("/ cache enter g down down enter").shows("cache-2", "for how long is unknown", "Held by   cache-1")
	})
}

func TestOneKeyDraftsAScenarioThatRuns(t *testing.T) {
	skipIfShort(t)
	file := filepath.Join(t.TempDir(), "draft.yaml")
	onDumps(t, "mix-jdk17-jcmd.txt", func(s *screen) { s.keys("w " + file + " enter").shows("Saved") })
	draft, err := scenarios.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	run, _ := draft.Start(scenarios.Options{Virtual: true})
	run.Finish(t.Context())
	if run.Report().Pools["orders-async"].PeakWorkers != 6 || len(draft.Warnings()) > 0 {
		t.Errorf("%+v %q", run.Report().Pools, draft.Warnings())
	}
}

func TestAnyKeysAtAnySizeOnADump(t *testing.T) {
	skipIfShort(t)
	keys := strings.Fields("1 2 3 4 enter esc o s S down up G g tab left right + - " +
		"! e u ] a z i c b P space . n ( ) 0 f r C ? pgdown")
	for _, pattern := range []string{"tomcat-jdk17-series-?.txt", "go-debug1.txt"} {
		onDumps(t, pattern, func(s *screen) {
			random := rand.New(rand.NewPCG(1, 2))
			for range 400 {
				s.keys(keys[random.IntN(len(keys))]).resize(random.IntN(170), random.IntN(50)).fits()
			}
		})
	}
}

func TestADraftKeepsTheIncident(t *testing.T) {
	file := filepath.Join(t.TempDir(), "draft.yaml")
	onDumps(t, "tomcat-jdk17-series-?.txt", func(s *screen) { s.keys("w " + file + " enter").shows("Saved") })
	draft, err := scenarios.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	run, _ := draft.Start(scenarios.Options{Virtual: true})
	run.Finish(t.Context())
	for name, pool := range run.Report().Pools {
		if strings.HasPrefix(name, "http-nio") && pool.QueueWaitMean > 1000 {
			return
		}
	}
	t.Errorf("no request waits for Tomcat: %+v", run.Report().Pools)
}

type embedded struct{ *engine.Engine }

func (embedded) Play() {}

func TestACallThatWasLostFromViewIsNotShownAsFailed(t *testing.T) {
	e := engine.New(clock.NewVirtual())
	pool, _ := e.NewPool("p", engine.Defaults(engine.JDK))
	onScreen(t, only(embedded{e}), tui.Options{}, func(s *screen) {
		_, _ = pool.Submit(s.Context(), func(ctx context.Context) error { return e.Sleep(ctx, time.Hour) })
		_ = e.Sleep(s.Context(), 2*time.Second)
		e.Publish(s.Context(), &watch.Event{Kind: watch.Skipped, Text: "the connection was lost"})
		s.wait(time.Second).shows("the connection was lost").lacks("─x", "▇x", "caller          failed")
	})
}

func TestABreakerOnItsOwnHasNoTimeoutAndNoPermits(t *testing.T) {
	snapshot := watch.Snapshot{
		Clock:        watch.LiveClock,
		Capabilities: &watch.Capabilities{},
		Pools:        []watch.Pool{{Name: "web", Active: watch.Known(1)}},
		Commands:     []watch.Command{{Name: "payments", Breaker: watch.BreakerOpen}},
	}
	onScreen(t, only(&still{snapshot: snapshot}), tui.Options{}, func(s *screen) {
		s.shows("payments  breaker OPEN").lacks("timeout", "permits")
	})
}

func TestGoroutinesThatAProfileOnlyCountsAreCounted(t *testing.T) {
	profile := filepath.Join(t.TempDir(), "goroutines.txt")
	const text = "goroutine profile: total 1\n1 @ 0x1 0x2\n#\t0x1\tmain.leak+0x1\t/app/main.go:4\n\n"
	if err := os.WriteFile(profile, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	series, err := dumpfile.Series([]string{profile}, nil, time.Second)
	if err != nil {
		t.Fatal(err)
	}
	for _, thread := range series[0].Threads() {
		thread.Unlisted = 499 // as in a profile of more goroutines than can be listed
		thread.State = watch.Waiting
	}
	onScreen(t, only(playback.Dumps(series)), tui.Options{}, func(s *screen) {
		s.shows(" ×500").keys("G enter").shows("stands for 500 goroutines")
		s.keys("esc 3").shows("╭ 500 ")
	})
}
