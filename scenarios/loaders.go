package scenarios

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/loader"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios/internal/ids"
	"github.com/pooltop/pooltop/scenarios/internal/random"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
	"github.com/pooltop/pooltop/scenarios/internal/steps"
)

// A loaderStages is the source and the consumer that a scenario gives one of the engine's loaders. Its
// settings may change during the run.
type loaderStages struct {
	engine   *engine.Engine
	settings atomic.Pointer[spec.Loader]
	random   *random.Stream
	consume  engine.Task
}

func (sys *system) addLoader(settings *spec.Loader) (err error) {
	path := "loaders." + settings.Name
	f := &loaderStages{
		engine:  sys.Engine,
		random:  random.New(sys.Seed, path+".read"),
		consume: steps.Task(sys.Compile(sys.spec, path, settings.Do)),
	}
	f.settings.Store(settings)
	sys.loaderStages[settings.Name] = f
	if settings.Given("file") {
		file := fileOf(sys.spec, settings)
		sys.Loaders[settings.Name], err = newLoader(f, func(s *spec.Loader) loader.Source[string] {
			return file.Source(s.Page)
		})
	} else {
		sys.Loaders[settings.Name], err = newLoader(f, func(s *spec.Loader) loader.Source[int64] {
			return loader.IDs(int64(s.Items), s.Page)
		})
	}
	sys.loaders = append(sys.loaders, sys.Loaders[settings.Name])
	return err
}

func newLoader[R any](f *loaderStages, sourceOf func(*spec.Loader) loader.Source[R]) (*loader.Loader, error) {
	first := f.settings.Load()
	return loader.New(f.engine, first.Name, first.Config, loader.Pipeline[R, []R]{
		Source: func(ctx context.Context) (loader.Pages[R], error) {
			pages, err := sourceOf(f.settings.Load())(ctx)
			return slowPages[R]{pages, f}, err
		},
		Transform: func(ctx context.Context, page []R) ([][]R, error) {
			return loader.Chunks[R](f.settings.Load().Chunk)(ctx, page)
		},
		Count:   func(chunk []R) int { return len(chunk) },
		Consume: func(ctx context.Context, _ []R) error { return f.consume(ctx) },
	})
}

// slowPages sleeps for the loader's read time before each page, including the empty last page.
type slowPages[R any] struct {
	loader.Pages[R]
	*loaderStages
}

func (p slowPages[R]) Next(ctx context.Context) ([]R, error) {
	if d := p.random.Time(p.settings.Load().Read); d > 0 {
		err := p.engine.Await(ctx, nil, d, engine.Activity{State: watch.Reading, Detail: "the source"})
		if !errors.Is(err, engine.ErrTimeout) {
			return nil, err
		}
	}
	return p.Pages.Next(ctx)
}

func fileOf(s *spec.Scenario, l *spec.Loader) ids.File {
	return ids.File{Folder: s.Folder, Name: l.File}
}

func checkFiles(s *spec.Scenario, problems *spec.Problems) {
	for _, l := range spec.All[*spec.Loader](s) {
		if !l.Given("file") {
			continue
		}
		if err := fileOf(s, l).Check(); err != nil {
			problems.Add(l.PositionOf("file"), "loader %s: file: %v", l.Name, err)
		}
	}
}

func warnOfTitles(s *spec.Scenario) watch.Diagnostics {
	var warnings spec.Problems
	for _, l := range spec.All[*spec.Loader](s) {
		if title, found := fileOf(s, l).Title(); found {
			warnings.Warn(l.PositionOf("file"), watch.LoaderSection.Entry(l.Name).Key("file"),
				`%s begins with %.80q, which is read as an id; if it is a title, put "# " before it`,
				l.File, title)
		}
	}
	return warnings.Diagnostics()
}
