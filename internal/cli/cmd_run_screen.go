package cli

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sync/atomic"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/procstat"
	"github.com/pooltop/pooltop/internal/record"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

// show runs a scenario in the interface, with the built-in scenarios in its picker. If
// the user quits on a run that has ended by itself, that run decides the exit code.
func (f *runFlags) show(ctx context.Context, file *scenarioFile, recordings *record.Series) error {
	others, err := builtIns()
	if err != nil {
		return err
	}
	launcher := &playback.Launcher{
		Footprint:  procstat.NewMeter(os.Getpid()).Read,
		Recordings: recordings,
		OnRun:      f.runServer.serve,
	}
	named := file.latest.Load() // the scenario that the user named
	var showingNamed atomic.Bool
	entryFor := func(s *scenarios.Scenario) tui.Entry {
		open := func(clock watch.Clock) (tui.Playback, error) {
			version := s
			if s == named {
				version = file.latest.Load() // the file may have been saved since
			}
			options := f.options
			if clock != "" {
				options.Virtual = clock == watch.VirtualClock
			}
			opened, err := launcher.Open(version, options)
			if err == nil {
				showingNamed.Store(s == named)
			}
			return opened, err
		}
		command := runCommand([]string{s.Name()}, nil, true)
		if s == named {
			command = runCommand([]string{file.path}, file.overrides, f.canSimulate(s))
		}
		return tui.Entry{
			Name:     s.Name(),
			About:    s.About(),
			Story:    s.Story(),
			Duration: s.Duration(),
			Lesson:   slices.Index(scenarios.Names(), s.Name()),
			Open:     open,
			Export:   exportFromScreen(scenarioSource(s, command)),
		}
	}
	entries := []tui.Entry{entryFor(named)}
	for _, s := range others {
		if s.Name() != named.Name() {
			entries = append(entries, entryFor(s))
		}
	}

	stopFollowing := file.follow(func() {
		live := launcher.Current()
		if showingNamed.Load() {
			live.SetNotice(file.apply(live.Run))
		} else {
			file.apply(nil)
		}
	})
	defer stopFollowing()
	if err := cmp.Or(tui.Run(ctx, entries, f.screen), recordings.Err()); err != nil {
		return err
	}
	if last := launcher.Current(); last.Outcome() != nil {
		return runError(last.Outcome(), last.Err())
	}
	return nil
}
