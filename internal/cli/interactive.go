package cli

import (
	"cmp"
	"context"
	"os"
	"sync/atomic"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/procstat"
	"github.com/pooltop/pooltop/internal/record"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

// show runs a scenario in the interface, with the built-in ones in its picker. If
// the user quits on a run that has ended by itself, that run decides the exit code.
func (f *runFlags) show(ctx context.Context, file *saves, recordings *record.Series) error {
	all, err := builtIns()
	if err != nil {
		return err
	}
	var showingFile atomic.Bool
	first := file.latest.Load()
	stage := &playback.Stage{
		Footprint: procstat.NewMeter(os.Getpid()).Read, Recordings: recordings, OnRun: f.showcase.show,
	}
	entry := func(s *scenarios.Scenario) tui.Entry {
		return tui.Entry{Name: s.Name(), About: s.About(), Story: s.Story(), Open: func(clock watch.Clock) (tui.Playback, error) {
			version, options := s, f.options
			if s == first {
				version = file.latest.Load()
			}
			if clock != "" {
				options.Virtual = clock == watch.VirtualClock
			}
			opened, err := stage.Open(version, options)
			if err == nil {
				showingFile.Store(s == first)
			}
			return opened, err
		}}
	}
	entries := []tui.Entry{entry(first)}
	for _, s := range all {
		if s.Name() != first.Name() {
			entries = append(entries, entry(s))
		}
	}
	defer file.follow(func() {
		if live := stage.Current(); showingFile.Load() {
			live.Tell(file.apply(live.Run))
		} else {
			file.apply(nil)
		}
	})()
	if err := cmp.Or(tui.Run(ctx, entries, f.look), recordings.Err()); err != nil {
		return err
	}
	if last := stage.Current(); last.Outcome() != nil {
		return judge(last.Outcome(), last.Err())
	}
	return nil
}
