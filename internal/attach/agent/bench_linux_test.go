package agent

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/attach/hotspot"
	"github.com/pooltop/pooltop/internal/attach/probe"
)

// progress is what a host has done, and the processor time that its whole JVM has taken to do it.
type progress struct {
	tasks int64
	cpu   time.Duration
	// workerCPU is the part of cpu that the busy pool has had.
	workerCPU time.Duration
}

// measure adds the progress that a host makes while an action runs.
func (p *progress) measure(h *host, action func()) {
	read := func() (now progress) {
		_, err := fmt.Sscan(h.call("Busy.progress"), &now.tasks, &now.cpu, &now.workerCPU)
		must(h.t, err)
		return now
	}
	before := read()
	action()
	after := read()
	p.tasks += after.tasks - before.tasks
	p.cpu += after.cpu - before.cpu
	p.workerCPU += after.workerCPU - before.workerCPU
}

func (p *progress) tasksPerCPUSecond() float64 { return float64(p.tasks) / p.cpu.Seconds() }

func (p *progress) overhead() time.Duration { return p.cpu - p.workerCPU }

// BenchmarkSample takes samples of 200 threads, without stacks. The JVM's processor time includes its compiling of the
// agent, so a short run, such as -benchtime 100x, shows the first minutes of a watch.
func BenchmarkSample(b *testing.B) {
	for _, jdk := range everyJDK {
		b.Run(jdk.name, func(b *testing.B) {
			h := jdk.start(b)
			h.call("Busy.idle")
			p := h.load()
			h.call("Busy.progress")
			var used progress
			used.measure(h, func() {
				for b.Loop() {
					sampled(b, p, "idlea")
				}
			})
			b.ReportMetric(used.cpu.Seconds()*1000/float64(b.N), "jvm-cpu-ms/op")
		})
	}
}

// BenchmarkThroughput runs a pool that keeps every processor busy, unwatched and watched by turns, with dumps, as
// attach does by default. %lost compares the tasks done in a second of the JVM's processor time, and needs a quiet
// machine. jvm-cpu-ms/s is what watching adds to the JVM's other threads, which a machine's load hardly moves.
func BenchmarkThroughput(b *testing.B) {
	const turn = 5 * time.Second
	for _, jdk := range everyJDK {
		b.Run(jdk.name, func(b *testing.B) {
			h := jdk.start(b)
			h.call("Busy.idle")
			h.call("Busy.work")
			jvm, err := hotspot.Open(b.Context(), h.pid, time.Second, time.Second)
			must(b, err)
			defer jvm.Close()
			p, err := Load(b.Context(), jvm)
			must(b, err)
			defer p.Close()
			watch := func() {
				ctx, stop := context.WithTimeout(b.Context(), turn)
				defer stop()
				probe.NewWatcher(probe.Target{Probe: p}).Run(ctx)
			}
			new(progress).measure(h, watch) // to warm up
			var unwatched, watched progress
			for b.Loop() {
				unwatched.measure(h, func() { time.Sleep(turn) })
				watched.measure(h, watch)
			}
			b.ReportMetric(100*(1-watched.tasksPerCPUSecond()/unwatched.tasksPerCPUSecond()), "%lost")
			added := watched.overhead() - unwatched.overhead()
			b.ReportMetric(added.Seconds()*1000/(float64(b.N)*turn.Seconds()), "jvm-cpu-ms/s")
		})
	}
}
