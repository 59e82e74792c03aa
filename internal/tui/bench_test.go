package tui_test

import (
	"context"
	"fmt"
	"runtime"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

// A busyScreen is a 200x60 screen in true colour, on the program's own playback of a Hystrix pool under load.
// The run moves only when a benchmark moves it.
type busyScreen struct {
	model tea.Model
	run   *scenarios.Run
}

func newBusyScreen(b *testing.B, workers, perSecond int, latency string) busyScreen {
	b.Helper()
	b.Setenv("TERM", "xterm-direct")
	b.Setenv("NO_COLOR", "")
	launcher := &playback.Launcher{Footprint: func() watch.Footprint { return watch.Footprint{} }}
	source, err := launcher.Open(parse(b, fmt.Sprintf(`
backends: {data: {latency: %s}}
pools: {query: {kind: hystrix, core: %d, queue: 5}}
commands: {query: {pool: query, breaker: {mode: disabled}}}
loads: {main: {rate: %d/s, do: [{command: query, do: [http: data], fallback: []}]}}`, latency, workers, perSecond)),
		scenarios.Options{Virtual: true})
	if err != nil {
		b.Fatal(err)
	}
	model, end, _ := tui.NewModel(only(source), tui.Options{})
	b.Cleanup(end)
	model.Update(tea.WindowSizeMsg{Width: 200, Height: 60})
	return busyScreen{model, launcher.Current().Run}
}

func (s busyScreen) simulate(d time.Duration) {
	for limit, more := s.run.Now()+d, true; more; {
		more = s.run.Step(context.Background(), limit)
	}
}

// drawFrame does what the program does ten times a second: it takes a snapshot, reads the new events and draws.
func (s busyScreen) drawFrame() {
	s.model.Update(tui.Tick)
	s.model.View()
}

func (s busyScreen) playTo(instant time.Duration) {
	for s.run.Now() < instant {
		s.simulate(time.Second)
		s.drawFrame()
	}
}

// BenchmarkFrame times the frames of a run, without the simulation between them. Its peer is the least that a
// Lip Gloss layout would do: put a border around the same frame.
func BenchmarkFrame(b *testing.B) {
	for _, workers := range []int{60, 10_000} {
		s := newBusyScreen(b, workers, workers/4+45, "{p50: 2s, p99: 20s}")
		s.playTo(20 * time.Second)
		b.Run(fmt.Sprint(workers, " workers/playing"), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				s.simulate(frameTime)
				b.StartTimer()
				s.drawFrame()
			}
		})
		b.Run(fmt.Sprint(workers, " workers/paused"), func(b *testing.B) {
			for b.Loop() {
				s.drawFrame()
			}
		})
		b.Run(fmt.Sprint(workers, " workers/lipgloss border"), func(b *testing.B) {
			frame, border := s.model.View(), lipgloss.NewStyle().Border(lipgloss.NormalBorder())
			for b.Loop() {
				border.Render(frame)
			}
		})
	}
}

// BenchmarkAnHourOnScreen has for its peer its own first quarter.
func BenchmarkAnHourOnScreen(b *testing.B) {
	for b.Loop() {
		s := newBusyScreen(b, 200, 1000, "{p50: 100ms, p99: 2s}")
		for _, minutes := range []time.Duration{15, 60} {
			s.playTo(minutes * time.Minute)
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapAlloc)/1e6, fmt.Sprintf("MB-at-%dm", minutes))
		}
	}
}
