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

// A runScreen shows runs in the interface, with the built-ins in its picker.
type runScreen struct {
	*runFlags
	launcher *playback.Launcher
	// showing is the file whose run is on screen, or nil for a lineup.
	showing atomic.Pointer[scenarioFile]
}

func (f *runFlags) newScreen(recordings *record.Series) *runScreen {
	return &runScreen{runFlags: f, launcher: &playback.Launcher{
		Footprint:  procstat.NewMeter(os.Getpid()).Read,
		Recordings: recordings,
		OnRun:      f.runServer.serve,
	}}
}

// show runs a scenario in the interface.
func (f *runFlags) show(ctx context.Context, file *scenarioFile, recordings *record.Series) error {
	s := f.newScreen(recordings)
	stopFollowing := file.follow(func() {
		if s.showing.Load() == file {
			live := s.launcher.Current()
			live.SetNotice(file.apply(live.Run))
		} else {
			file.apply(nil)
		}
	})
	defer stopFollowing()
	command := runCommand(f.named, f.overrides, f.canSimulate(file.latest.Load()))
	return s.showFirst(ctx, s.entryFor(file, command))
}

// showLineup runs several scenarios together in the interface.
func (f *runFlags) showLineup(ctx context.Context, lineup *scenarios.Lineup) error {
	s := f.newScreen(nil)
	return s.showFirst(ctx, s.entryForLineup(lineup, runCommand(f.named, f.overrides, true)))
}

// showFirst shows the entry that the user named. If the user quits on runs that have ended by themselves,
// those decide the exit code.
func (s *runScreen) showFirst(ctx context.Context, named tui.Entry) error {
	others, err := builtIns()
	if err != nil {
		return err
	}
	entries := []tui.Entry{named}
	for _, builtIn := range others {
		if builtIn.Name != named.Name {
			entries = append(entries, s.entryForLineup(builtIn, runCommand([]string{builtIn.Name}, nil, true)))
		}
	}
	if err := cmp.Or(tui.Run(ctx, entries, s.screen), s.launcher.Recordings.Err()); err != nil {
		return err
	}
	return outcomesError(s.launcher.Outcomes())
}

// entryFor returns the entry of a scenario. An export gives command as the way to see the run again.
func (s *runScreen) entryFor(file *scenarioFile, command string) tui.Entry {
	scenario := file.latest.Load()
	return tui.Entry{
		Name:     scenario.Name(),
		About:    scenario.About(),
		Story:    scenario.Story(),
		Duration: scenario.Duration(),
		Lesson:   slices.Index(builtInNames(), scenario.Name()),
		Export:   exportFromScreen(scenarioSource(scenario, command)),
		Open: func(clock watch.Clock) (tui.Playback, error) {
			opened, err := s.launcher.Open(file.latest.Load(), s.optionsOn(clock)) // the file may have been saved since
			if err == nil {
				s.showing.Store(file)
			}
			return opened, err
		},
	}
}

// entryForLineup returns the entry of a lineup or, if the lineup has only one scenario, of that scenario.
func (s *runScreen) entryForLineup(lineup *scenarios.Lineup, command string) tui.Entry {
	entry := tui.Entry{
		Name:     lineup.Name,
		About:    lineup.About,
		Story:    lineup.Story,
		Lesson:   slices.Index(builtInNames(), lineup.Name),
		Duration: lineup.Duration(),
		Export:   exportFromScreen(lineupSource(lineup, command)),
		Open: func(clock watch.Clock) (tui.Playback, error) {
			opened, err := s.launcher.OpenLineup(lineup, s.optionsOn(clock))
			if err == nil {
				s.showing.Store(nil)
			}
			return opened, err
		},
	}
	for _, scenario := range lineup.Scenarios {
		entry.Members = append(entry.Members, s.entryFor(newScenarioFile(scenario), command))
	}
	if len(entry.Members) == 1 {
		return entry.Members[0]
	}
	return entry
}

// optionsOn returns the options of a run on the clock that the user has chosen, which may be none.
func (s *runScreen) optionsOn(clock watch.Clock) scenarios.Options {
	options := s.options
	if clock != "" {
		options.Virtual = clock == watch.VirtualClock
	}
	return options
}

// canSimulate is false for a scenario that needs the real clock.
func (f *runFlags) canSimulate(s *scenarios.Scenario) bool {
	options := f.options
	options.Virtual = true
	return s.Allows(options) == nil
}
