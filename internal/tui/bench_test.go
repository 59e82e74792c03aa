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
	pacer tui.TimeController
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
	return busyScreen{model, launcher.Current().Run, source.(tui.TimeController)}
}

func (s busyScreen) simulate(d time.Duration) {
	for limit, more := s.run.Now()+d, true; more; {
		more = s.run.Step(context.Background(), limit)
	}
	s.pacer.SetPace(s.pacer.Pace()) // makes the pacer read its events, as it does after each step of its own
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

// BenchmarkStepBack times the key ( and the frame that answers it, an hour into a run. Its peer is the same key one
// second into the run. Each step but the first comes while the run is catching up from the step before.
func BenchmarkStepBack(b *testing.B) {
	const steps = 5
	for _, perSecond := range []int{10, 1000} {
		for _, length := range []time.Duration{time.Second, time.Hour} {
			b.Run(fmt.Sprintf("%d a second/after %v", perSecond, length), func(b *testing.B) {
				var first, slowest time.Duration
				for b.Loop() {
					s := newBusyScreen(b, perSecond/5+8, perSecond, "{p50: 100ms, p99: 2s}")
					s.playTo(length)
					for step := range steps {
						took := s.stepBack()
						slowest = max(slowest, took)
						if step == 0 {
							first = max(first, took)
						}
					}
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(first.Seconds()*1000, "ms-first")
				b.ReportMetric(slowest.Seconds()*1000, "ms-slowest")
			})
		}
	}
}

// stepBack returns how long the key ( takes to be drawn, if it has to wait for a frame that has just begun. It then
// lets the run catch up for the time of a frame.
func (s busyScreen) stepBack() time.Duration {
	began := time.Now()
	s.drawFrame()
	_, play := s.model.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("(")})
	s.model.View()
	took := time.Since(began)
	if play != nil {
		go play()
	}
	time.Sleep(frameTime)
	return took
}
