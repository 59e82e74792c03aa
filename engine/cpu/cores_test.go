package cpu_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/cpu"
	"github.com/pooltop/pooltop/engine/watch"
)

func newCores(t *testing.T, limit float64) (*engine.Engine, *cpu.Cores) {
	t.Helper()
	e := engine.New(clock.NewVirtual())
	t.Cleanup(e.Close)
	cores := cpu.New(e)
	if err := cores.SetLimit(limit); err != nil {
		t.Fatal(err)
	}
	return e, cores
}

type job struct{ start, work time.Duration }

// begin starts a thread for the job, and returns the variable that gets the time of its end.
func begin(t *testing.T, e *engine.Engine, cores *cpu.Cores, j job) *time.Duration {
	t.Helper()
	ended := new(time.Duration)
	task := func(ctx context.Context) error { return errors.Join(e.Sleep(ctx, j.start), cores.Use(ctx, j.work)) }
	done := func(context.Context, error) { *ended = e.Clock().Now() }
	if err := e.Go(t.Context(), "t", watch.Origin{Load: "l"}, task, done); err != nil {
		t.Fatal(err)
	}
	return ended
}

// inTicks shares the cores out anew in every tick, and returns when each job ends.
func inTicks(jobs []job, limitAt func(time.Duration) float64) []time.Duration {
	const tick = 100 * time.Microsecond
	ends := make([]time.Duration, len(jobs))
	had := make([]float64, len(jobs))
	for now, left := time.Duration(0), len(jobs); left > 0; now += tick {
		var runnable []int
		for i, j := range jobs {
			if j.start <= now && ends[i] == 0 {
				runnable = append(runnable, i)
			}
		}
		for _, i := range runnable {
			had[i] += float64(tick) * min(1, limitAt(now)/float64(len(runnable)))
			if had[i] >= float64(jobs[i].work) {
				ends[i] = now + tick
				left--
			}
		}
	}
	return ends
}

func TestWorkEndsWhenANaiveModelSays(t *testing.T) {
	const changeAt = 200 * time.Millisecond
	limits := []float64{0.5, 1, 2.5, cpu.Unbounded}
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		before, after := limits[random.IntN(len(limits))], limits[random.IntN(len(limits))]
		e, cores := newCores(t, before)
		jobs := make([]job, 1+random.IntN(8))
		ends := make([]*time.Duration, len(jobs))
		for i := range jobs {
			jobs[i].start = time.Duration(random.IntN(300)) * time.Millisecond
			jobs[i].work = time.Duration(1+random.IntN(300)) * time.Millisecond
			ends[i] = begin(t, e, cores, jobs[i])
		}
		err := errors.Join(e.Sleep(t.Context(), changeAt), cores.SetLimit(after), e.Sleep(t.Context(), time.Minute))
		if err != nil {
			t.Fatal(err)
		}
		limitAt := func(now time.Duration) float64 {
			if now < changeAt {
				return before
			}
			return after
		}
		for i, want := range inTicks(jobs, limitAt) {
			if (*ends[i] - want).Abs() > 2*time.Millisecond {
				t.Errorf("seed %d: job %d of %v ends at %v, want %v", seed, i, jobs, *ends[i], want)
			}
		}
	}
}

func TestASnapshotHasTheUseSoFar(t *testing.T) {
	e, cores := newCores(t, 2)
	for range 4 {
		begin(t, e, cores, job{start: 1500 * time.Millisecond, work: time.Hour})
	}
	if err := e.Sleep(t.Context(), 4500*time.Millisecond); err != nil {
		t.Fatal(err)
	}
	const want = "{Cores:2 Runnable:4 Offered:9 Used:6 RecentShare:1 Exhausted:2s " +
		"Users:[{Pool: Load:l Used:6 Took:12 AtLimit:12 PeakRunnable:4}]}"
	if got := fmt.Sprintf("%+v", e.Snapshot().CPU); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestEndlessWorkTakesItsShareUntilClose(t *testing.T) {
	e, cores := newCores(t, 0.5)
	endless := begin(t, e, cores, job{work: clock.Forever})
	if err := cores.Use(t.Context(), time.Second); err != nil || e.Clock().Now() != 4*time.Second || *endless != 0 {
		t.Errorf("the work ends at %v with %v, and the endless work at %v", e.Clock().Now(), err, *endless)
	}
}

func TestALimitMustBeAboveZero(t *testing.T) {
	_, cores := newCores(t, 1)
	for _, limit := range []float64{0, -1, math.NaN()} {
		if _, refused := errors.AsType[*engine.ConfigError](cores.SetLimit(limit)); !refused {
			t.Errorf("%v is taken", limit)
		}
	}
}
