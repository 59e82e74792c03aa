package loader

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

var (
	// ErrRunning matches the error of a run that was refused because one is under way.
	ErrRunning = errors.New("already running")
	// ErrOutOfTries matches the error of a run whose put never found room.
	ErrOutOfTries = errors.New("out of tries")
)

// A Loader runs a pipeline, one run at a time. On a real clock it is safe for
// concurrent use.
type Loader struct {
	rt          *core.Runtime
	name        string
	read        func(context.Context, *run) error
	newExecutor func() (Executor, error)

	mu     sync.Mutex // guards the loader's runs too
	config Config
	latest *run
	live   int // the threads of all its runs
}

// New adds a loader, under a name that no other loader of the engine has.
func New[R, Q any](e *engine.Engine, name string, config Config, pipeline Pipeline[R, Q]) (*Loader, error) {
	if name == "" || pipeline.Source == nil || pipeline.Transform == nil || pipeline.Consume == nil {
		return nil, errors.New("a loader needs a name, a Source, a Transform and a Consume")
	}
	if err := config.Validate(); err != nil {
		return nil, err
	}
	l := &Loader{
		rt: (*core.Runtime)(e), name: name, config: config,
		read: pipeline.read, newExecutor: pipeline.Executor,
	}
	l.latest = &run{Loader: l, progress: watch.Loader{Status: watch.LoaderIdle}}
	if err := l.rt.Add(core.Loaders, name, (*part)(l)); err != nil {
		return nil, err
	}
	return l, nil
}

// Run loads the whole source, and returns how many items it queued once the
// consumers have finished them. The pipeline gets the values of ctx.
//
// After the first failure, or when ctx is done, it interrupts every stage and
// returns that cause. It gives the reader a second to close the source, and does not
// wait for a consumer.
func (l *Loader) Run(ctx context.Context) (queued int64, err error) {
	r, err := l.begin(ctx)
	if err != nil {
		return 0, err
	}
	return r.end(core.Protect(ctx, r.supervise))
}

func (l *Loader) begin(ctx context.Context) (*run, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.latest.progress.Status == watch.LoaderRunning {
		return nil, fmt.Errorf("loader %s is %w", l.name, ErrRunning)
	}
	progress := watch.Loader{Status: watch.LoaderRunning, Started: l.rt.Clock().Now()}
	l.latest = &run{Loader: l, caller: ctx, progress: progress}
	return l.latest, nil
}

// Running reports whether a run is under way.
func (l *Loader) Running() bool { return l.Stats().Status == watch.LoaderRunning }

// Configure changes the settings, also for a run under way. A consumer that is one
// too many finishes its entry first.
func (l *Loader) Configure(config Config) error {
	if err := config.Validate(); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.config = config
	if r := l.latest; r.consumers > 0 {
		r.startConsumers()
		r.wakeAll()
	}
	return nil
}

// Stats returns the figures of the latest run, without its threads.
func (l *Loader) Stats() watch.Loader {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.stats()
}

func (l *Loader) stats() watch.Loader {
	view := l.latest.progress
	view.Name = l.name
	view.Capacity = l.config.Queue
	view.Tries = l.config.Tries
	view.Consumers = l.config.Consumers
	view.Live = l.live
	view.Busy = l.latest.consumers - l.latest.idle.Len()
	if view.Status != watch.LoaderRunning {
		view.Busy = 0
	}
	// An entry beyond the queue's capacity is on its way to an idle consumer, and so is not waiting.
	entries := len(l.latest.queue)
	view.Depth = min(entries, max(l.config.Queue, entries-l.latest.idle.Len()))
	return view
}

// part is a Loader as a core.Part.
type part Loader

func (l *part) Cancel(int64) bool { return false }

func (l *part) Describe(s *core.SnapshotBuilder) {
	l.mu.Lock()
	defer l.mu.Unlock()
	view := (*Loader)(l).stats()
	view.Threads = make([]watch.Thread, 0, l.latest.stages.Len())
	for each := range l.latest.stages.All() {
		view.Threads = append(view.Threads, watch.Thread{})
		s.Describe(&each.Thread, &view.Threads[len(view.Threads)-1])
	}
	s.Loaders = append(s.Loaders, view)
}
