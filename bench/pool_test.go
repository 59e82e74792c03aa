package bench

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/alitto/pond/v2"
	"github.com/panjf2000/ants/v2"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
)

const workers = 64

// A starter makes a pool that runs task once for each call of submit.
type starter func(b *testing.B, task func()) (submit, stop func())

func newPool(b *testing.B) (*engine.Engine, *engine.Pool) {
	b.Helper()
	e, config := engine.New(clock.NewReal()), engine.Defaults(engine.JDK)
	config.Core, config.Max, config.Queue, config.WhenFull = workers, workers, queue, engine.Block
	p, err := e.NewPool("p", config)
	if err != nil {
		b.Fatal(err)
	}
	return e, p
}

// queue is that of every pool that has one. Each makes its submitters wait when that is full.
const queue = 1024

func asTask(run func()) engine.Task {
	return func(context.Context) error { run(); return nil }
}

func executor(b *testing.B, p *engine.Pool, task func()) func() {
	b.Helper()
	ctx, work := b.Context(), asTask(task)
	return func() {
		if err := p.Execute(ctx, work); err != nil {
			b.Error(err)
		}
	}
}

func startPooltop(b *testing.B, task func()) (submit, stop func()) {
	b.Helper()
	e, p := newPool(b)
	return executor(b, p, task), e.Close
}

func startWatched(b *testing.B, task func()) (submit, stop func()) {
	b.Helper()
	e, p := newPool(b)
	ticks, stopped := time.NewTicker(100*time.Millisecond), make(chan struct{})
	go func() {
		for {
			select {
			case <-ticks.C:
				e.Snapshot()
			case <-stopped:
				return
			}
		}
	}()
	return executor(b, p, task), func() { close(stopped); e.Close() }
}

func startAnts(_ *testing.B, task func()) (submit, stop func()) {
	p, _ := ants.NewPool(workers)
	return func() { _ = p.Submit(task) }, p.Release
}

func startPond(_ *testing.B, task func()) (submit, stop func()) {
	p := pond.NewPool(workers, pond.WithQueueSize(queue))
	return func() { _ = p.Go(task) }, p.StopAndWait
}

func startChannel(_ *testing.B, task func()) (submit, stop func()) {
	tasks := make(chan func(), queue)
	for range workers {
		go func() {
			for each := range tasks {
				each()
			}
		}()
	}
	return func() { tasks <- task }, func() { close(tasks) }
}

// throughput returns how long a pool takes to run so many tasks, and its allocations for each.
func throughput(
	b *testing.B, start starter, submitters, tasks int, lasting time.Duration,
) (took time.Duration, allocations float64) {
	b.Helper()
	var left atomic.Int64
	left.Store(int64(tasks))
	done := make(chan struct{})
	submit, stop := start(b, func() {
		if lasting > 0 {
			for began := time.Now(); time.Since(began) < lasting; {
				continue
			}
		}
		if left.Add(-1) == 0 {
			close(done)
		}
	})
	defer stop()
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	began := time.Now()
	var submitting sync.WaitGroup
	for range submitters {
		submitting.Go(func() {
			for range tasks / submitters {
				submit()
			}
		})
	}
	<-done
	took = time.Since(began)
	submitting.Wait()
	runtime.ReadMemStats(&after)
	return took, float64(after.Mallocs-before.Mallocs) / float64(tasks)
}

// beside takes turns between pooltop and its peers, and reports how many times as fast it is as each.
func beside(b *testing.B, submitters, tasks int, lasting time.Duration, ours starter, peers map[string]starter) {
	b.Helper()
	var perTask, allocations []float64
	ratios := map[string][]float64{}
	for b.Loop() {
		for name, peer := range peers {
			took, allocated := throughput(b, ours, submitters, tasks, lasting)
			theirs, _ := throughput(b, peer, submitters, tasks, lasting)
			perTask, allocations = append(perTask, float64(took)/float64(tasks)), append(allocations, allocated)
			ratios[name] = append(ratios[name], float64(theirs)/float64(took))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(perTask), "ns/task")
	b.ReportMetric(median(allocations), "allocs/task")
	for name, all := range ratios {
		b.ReportMetric(median(all), "x-"+name)
	}
}

func BenchmarkPoolBesideAntsAndPond(b *testing.B) {
	for _, lasting := range []time.Duration{0, 10 * time.Microsecond} {
		for _, submitters := range []int{1, 8} {
			b.Run(fmt.Sprintf("task=%v/submitters=%d", lasting, submitters), func(b *testing.B) {
				tasks := 400_000 / (1 + int(lasting/time.Microsecond)*9/10)
				peers := map[string]starter{"ants": startAnts, "pond": startPond, "channel": startChannel}
				beside(b, submitters, tasks, lasting, startPooltop, peers)
			})
		}
	}
}

func BenchmarkWatchedBesideUnwatched(b *testing.B) {
	beside(b, 8, 2_000_000, 0, startWatched, map[string]starter{"unwatched": startPooltop})
}

// BenchmarkPool is pooltop's half alone, for profiling.
func BenchmarkPool(b *testing.B) {
	for b.Loop() {
		throughput(b, startPooltop, 1, 400_000, 0)
		throughput(b, startPooltop, 8, 400_000, 0)
	}
}
