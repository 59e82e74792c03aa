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
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

// A stepped playback moves only when a benchmark moves it.
type stepped struct{ *scenarios.Run }

func (stepped) Play()    {}
func (s stepped) Close() { s.Stop() }

func (s stepped) Snapshot() watch.Snapshot {
	snapshot := s.Run.Snapshot()
	snapshot.Findings = findings.Of(&snapshot)
	return snapshot
}

// busy opens a 200x60 screen in true colour on a Hystrix pool under load, and returns
// how to play it on.
func busy(b *testing.B, workers, perSecond int, latency string) (_ tea.Model, playTo func(time.Duration)) {
	b.Helper()
	b.Setenv("TERM", "xterm-direct")
	b.Setenv("NO_COLOR", "")
	run, _ := parse(b, fmt.Sprintf(`
backends: {data: {latency: %s}}
pools: {query: {kind: hystrix, core: %d, queue: 5}}
commands: {query: {pool: query, breaker: {mode: disabled}}}
loads: {main: {rate: %d/s, do: [{command: query, do: [http: data], fallback: []}]}}`, latency, workers, perSecond)).
		Start(scenarios.Options{Virtual: true})
	model, end, _ := tui.NewModel(only(stepped{run}), tui.Options{})
	b.Cleanup(end)
	model.Update(tea.WindowSizeMsg{Width: 200, Height: 60})
	return model, func(instant time.Duration) {
		for run.Now() < instant {
			for limit, more := run.Now()+time.Second, true; more; {
				more = run.Step(context.Background(), limit)
			}
			model.Update(tui.Tick)
			model.View()
		}
	}
}

// BenchmarkFrame has for its peer the least that a Lip Gloss layout would do: put a
// border around the same frame.
func BenchmarkFrame(b *testing.B) {
	for _, workers := range []int{60, 10_000} {
		model, playTo := busy(b, workers, workers/4+45, "{p50: 2s, p99: 20s}")
		playTo(20 * time.Second)
		b.Run(fmt.Sprint(workers, " workers/draw"), func(b *testing.B) {
			for b.Loop() {
				model.Update(tea.MouseMsg{Action: tea.MouseActionMotion})
				model.View()
			}
		})
		b.Run(fmt.Sprint(workers, " workers/snapshot and draw"), func(b *testing.B) {
			for b.Loop() {
				model.Update(tui.Tick)
				model.View()
			}
		})
		b.Run(fmt.Sprint(workers, " workers/lipgloss border"), func(b *testing.B) {
			frame, border := model.View(), lipgloss.NewStyle().Border(lipgloss.NormalBorder())
			for b.Loop() {
				border.Render(frame)
			}
		})
	}
}

// BenchmarkAnHourOnScreen has for its peer its own first quarter.
func BenchmarkAnHourOnScreen(b *testing.B) {
	for b.Loop() {
		_, playTo := busy(b, 200, 1000, "{p50: 100ms, p99: 2s}")
		for _, minutes := range []time.Duration{15, 60} {
			playTo(minutes * time.Minute)
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapAlloc)/1e6, fmt.Sprintf("MB-at-%dm", minutes))
		}
	}
}
