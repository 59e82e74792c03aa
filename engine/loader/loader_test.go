package loader_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/loader"
	"github.com/pooltop/pooltop/engine/watch"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var errDown = errors.New("down")

// A rig loads 100 ids, in pages of 10 that take a second to read, and chunks of 5
// that take a second to consume.
type rig struct {
	*testing.T
	*engine.Engine
	loader.Pipeline[int64, []int64]
	config         loader.Config
	opened, closed int
	onPage         func(number int) error
}

type pages struct {
	loader.Pages[int64]
	rig  *rig
	read int
}

func (p *pages) Close() error { p.rig.closed++; return nil }

func (p *pages) Next(ctx context.Context) ([]int64, error) {
	p.read++
	if err := errors.Join(p.rig.Sleep(ctx, time.Second), p.rig.onPage(p.read)); err != nil {
		return nil, err
	}
	return p.Pages.Next(ctx)
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{T: t, Engine: engine.New(clock.NewVirtual()), config: loader.Defaults()}
	r.onPage = func(int) error { return nil }
	t.Cleanup(r.Close)
	r.config.Queue, r.config.Consumers = 1, 2
	r.Transform, r.Count = loader.Chunks[int64](5), func(chunk []int64) int { return len(chunk) }
	r.Consume = func(ctx context.Context, _ []int64) error { return r.Sleep(ctx, time.Second) }
	r.Source = func(ctx context.Context) (loader.Pages[int64], error) {
		r.opened++
		all, err := loader.IDs(100, 10)(ctx)
		return &pages{Pages: all, rig: r}, err
	}
	return r
}

func (r *rig) build() *loader.Loader {
	r.Helper()
	l, err := loader.New(r.Engine, "l", r.config, r.Pipeline)
	if err != nil {
		r.Fatal(err)
	}
	return l
}

// leftClean checks that nothing of a run outlasts it.
func (r *rig) leftClean() {
	r.Helper()
	_ = r.Sleep(r.Context(), time.Millisecond)
	view := r.Snapshot().Loaders[0]
	if len(view.Threads) > 0 || r.opened != r.closed || view.Status == watch.LoaderRunning {
		r.Errorf("%d of %d passes were closed, and the loader is %+v", r.closed, r.opened, view)
	}
}

func TestEachRunOpensItsSourceOnceAndOverlapsItsStages(t *testing.T) {
	r := newRig(t)
	l := r.build()
	for run := 1; run <= 2; run++ {
		queued, err := l.Run(t.Context())
		// One after another, the 11 reads and the 20 chunks would take 31 s.
		s := l.Stats()
		if queued != 100 || err != nil || s.Consumed != 100 || s.Ended-s.Started != 11*time.Second || r.opened != run {
			t.Errorf("run %d gave %d, %v, with %d passes: %+v", run, queued, err, r.opened, s)
		}
		r.leftClean()
	}
}

func TestASecondRunIsRefusedWhileOneIsUnderWay(t *testing.T) {
	r := newRig(t)
	var l *loader.Loader
	r.onPage = func(int) error {
		if _, err := l.Run(t.Context()); !errors.Is(err, loader.ErrRunning) || !l.Running() {
			t.Errorf("the second run gave %v", err)
		}
		return nil
	}
	l = r.build()
	if _, err := l.Run(t.Context()); err != nil || l.Running() {
		t.Errorf("the first run gave %v", err)
	}
}

type executor struct {
	execute   func(context.Context, engine.Task) error
	shutdowns *int
}

func (x executor) Execute(ctx context.Context, task engine.Task) error { return x.execute(ctx, task) }
func (x executor) Shutdown(context.Context) error                      { *x.shutdowns++; return nil }

func TestAFailureAnywhereStopsEverythingAtOnce(t *testing.T) {
	type execute = func(context.Context, engine.Task) error
	stall := func(r *rig) {
		r.Consume = func(ctx context.Context, _ []int64) error { return r.Sleep(ctx, clock.Forever) }
	}
	for name, test := range map[string]struct {
		sabotage func(*rig)
		execute  execute
		want     string
		at       time.Duration
	}{
		"the source": {sabotage: func(r *rig) {
			r.Source = func(context.Context) (loader.Pages[int64], error) { return nil, errDown }
		}, want: "reader: down"},
		"a read, while a put is blocked": {sabotage: func(r *rig) {
			stall(r)
			r.onPage = func(number int) error { return map[int]error{3: errDown}[number] }
		}, want: "reader: down", at: 3 * time.Second},
		"a transform": {sabotage: func(r *rig) {
			r.Transform = func(context.Context, []int64) ([][]int64, error) { panic("boom") }
		}, want: "reader: panic: boom", at: time.Second},
		"a consumer, in the middle of a read": {sabotage: func(r *rig) {
			r.Consume = func(ctx context.Context, _ []int64) error {
				return errors.Join(r.Sleep(ctx, time.Second/2), errDown)
			}
		}, want: "consumer-1: down", at: 1500 * time.Millisecond},
		"consumers that hang": {
			sabotage: stall, want: "out of tries: the queue of 1 stayed full for 100 tries of 100ms",
			at: 12 * time.Second,
		},
		"an executor that refuses": {
			execute: func(context.Context, engine.Task) error { return errDown },
			want:    "reader: the executor refused a page: down", at: time.Second,
		},
		"an executor that drops its task": {
			execute: func(context.Context, engine.Task) error { return nil },
			want:    "reader: the executor did not take up a page in 10s", at: 12 * time.Second,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, shutdowns := newRig(t), 1
			if test.execute == nil {
				test.sabotage(r)
			} else {
				shutdowns = 0
				r.Executor = func() (loader.Executor, error) { return executor{test.execute, &shutdowns}, nil }
			}
			l := r.build()

			_, err := l.Run(t.Context())

			if r.opened != r.closed {
				t.Error("the source is still open")
			}
			if s := l.Stats(); err == nil || s.Reason != test.want || s.Ended != test.at || shutdowns != 1 {
				t.Errorf("got %v at %v, with %d shutdowns; want %s at %v", err, s.Ended, shutdowns, test.want, test.at)
			}
			r.leftClean()
		})
	}
}

func TestAPoolCanBeTheExecutorOfEveryRun(t *testing.T) {
	r := newRig(t)
	var pool *engine.Pool
	r.Executor = func() (_ loader.Executor, err error) {
		pool, err = r.NewPool("puts", engine.Defaults(engine.JDK))
		return pool, err
	}
	l := r.build()
	for range 2 {
		queued, err := l.Run(t.Context())
		if s := pool.Stats(); queued != 100 || err != nil || s.Completed.Value != 10 || s.Status != watch.Terminated {
			t.Errorf("got %d, %v, and the pool is %+v", queued, err, s)
		}
	}
}

func TestEntriesAreCountedWhereTheirItemsCannotBe(t *testing.T) {
	r := newRig(t)
	known := r.ItemsIn([]int64{1, 2})
	r.Count = nil
	if queued, _ := r.build().Run(t.Context()); queued != 20 || known != 2 || r.ItemsIn([]int64{1, 2}) != 0 {
		t.Errorf("it queued %d, and expected %d in an entry", queued, known)
	}
}

func TestMoreConsumersUnblockARunUnderWay(t *testing.T) {
	r := newRig(t)
	var l *loader.Loader
	r.config.Queue, r.config.Consumers = 0, 1
	r.Consume = func(ctx context.Context, _ []int64) error { return r.Sleep(ctx, time.Minute) }
	r.onPage = func(number int) error {
		r.config.Consumers = 20
		if number == 2 {
			return l.Configure(r.config)
		}
		return nil
	}
	l = r.build()
	if queued, err := l.Run(t.Context()); queued != 100 || err != nil || l.Stats().Retries == 0 {
		t.Errorf("got %d, %v, after %d retries", queued, err, l.Stats().Retries)
	}
}

func TestACancelledContextEndsARunOnTheRealClock(t *testing.T) {
	e := engine.New(clock.NewReal())
	defer e.Close()
	ctx, cancel := context.WithCancel(t.Context())
	l, _ := loader.New(e, "l", loader.Defaults(), loader.Pipeline[int64, []int64]{
		Source: loader.IDs(1e12, 10), Transform: loader.Chunks[int64](5),
		Consume: func(ctx context.Context, _ []int64) error {
			cancel()
			<-ctx.Done()
			return errDown
		},
	})
	if _, err := l.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

// counting is a text of the numbers below last, one a line.
type counting struct{ next, last int }

func (c *counting) Read(p []byte) (int, error) {
	text := p[:0]
	for ; c.next < c.last && cap(text)-len(text) > 10; c.next++ {
		text = append(strconv.AppendInt(text, int64(c.next), 10), '\n')
	}
	if c.next == c.last {
		return len(text), io.EOF
	}
	return len(text), nil
}

func TestTenMillionIDsAreEachConsumedOnceInFlatMemory(t *testing.T) {
	count := 10_000_000
	if testing.Short() {
		count /= 50
	}
	e := engine.New(clock.NewReal())
	defer e.Close()
	seen := make([]atomic.Uint32, count/32)
	var fresh, peak atomic.Int64
	config := loader.Defaults()
	config.Consumers, config.Wait = 4, time.Minute
	l, _ := loader.New(e, "l", config, loader.Pipeline[string, []string]{
		Source: loader.Lines("ids", func() (io.ReadCloser, error) {
			return io.NopCloser(&counting{last: count}), nil
		}, 1000),
		Transform: loader.Chunks[string](100),
		Count:     func(chunk []string) int { return len(chunk) },
		Consume: func(_ context.Context, chunk []string) error {
			for _, text := range chunk {
				id, _ := strconv.Atoi(text)
				if bit := uint32(1) << (id % 32); seen[id/32].Or(bit)&bit != 0 {
					return fmt.Errorf("%d came twice", id)
				}
			}
			if fresh.Add(int64(len(chunk)))%int64(count/10) == 0 {
				var memory runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&memory)
				peak.Store(max(peak.Load(), int64(memory.HeapAlloc)))
			}
			return nil
		},
	})
	queued, err := l.Run(t.Context())
	// The ids themselves would take 240 MB.
	if err != nil || queued != int64(count) || fresh.Load() != queued || peak.Load() > 32<<20 {
		t.Errorf("got %d, %v; %d were consumed, in %d bytes", queued, err, fresh.Load(), peak.Load())
	}
}

func TestLines(t *testing.T) {
	for text, want := range map[string]string{
		"a\nb\nc":                              "[[a b] [c]] <nil>",
		"\ufeff# ids\r\n a \r\n\r\n#b\r\n\r\n": "[[a #b]] <nil>",
		"":                                     "[] <nil>",
		"a\rb\r":                               "[] ids:1: the lines end with CR alone; save the file with LF or CRLF",
		"a\nb\nc\x00":                          "[[a b]] ids:3: this is not plain text",
		"a\n" + strings.Repeat("x", 5000):      "[] ids:2: limit of 4096 bytes in an id exceeded",
	} {
		open := func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
		source, _ := loader.Lines("ids", open, 2)(t.Context())
		var all [][]string
		page, err := source.Next(t.Context())
		for ; len(page) > 0; page, err = source.Next(t.Context()) {
			all = append(all, slices.Clone(page))
		}
		if got := fmt.Sprint(all, err); got != want {
			t.Errorf("%.20q gives %s, want %s", text, got, want)
		}
	}
}
