package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/record"
	"github.com/pooltop/pooltop/internal/threaddump/dumpfile"
	"github.com/pooltop/pooltop/scenarios"
)

// openSource tells what the arguments name by the first of them. The caller must call closeSource.
func (f *exportFlags) openSource(cmd *cobra.Command, args []string) (_ film.Source, closeSource func(), _ error) {
	if namesScenario(args[0]) {
		return f.openScenario(cmd, args)
	}
	for _, flag := range []string{"clock", "set", "seed", "duration", "allow-remote"} {
		if cmd.Flags().Changed(flag) {
			return film.Source{}, nil, fmt.Errorf("--%s is for a scenario, and %s is none", flag, args[0])
		}
	}
	recording, notRecording := record.Open(args[0])
	switch {
	case notRecording == nil && len(args) > 1:
		recording.Close()
		return film.Source{}, nil, usageError(cmd, errors.New("name one recording"))
	case notRecording == nil:
		return recordingSource(recording, shellCommand("replay", args...)), recording.Close, nil
	}
	series, err := dumpfile.Series(args, cmd.InOrStdin(), f.timeout)
	switch {
	case err != nil && len(args) == 1:
		return film.Source{}, nil, unreadable(args[0], notRecording, err)
	case err != nil:
		return film.Source{}, nil, err
	}
	source := film.Source{
		Footage: playback.DumpFootage(series),
		Name:    series[0].Name,
		Command: dumpCommand(cmd, args),
	}
	return source, func() {}, nil
}

// unreadable gives each reader's objection to a file, since only the user knows what the file is meant to be.
func unreadable(path string, notRecording, notDump error) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return notDump
	}
	_, notScenario := scenarios.LoadLineup([]string{path})
	firstProblem, _, _ := strings.Cut(fmt.Sprint(notScenario), "\n")
	return fmt.Errorf("%s cannot be read\nAs a scenario: %s\nAs a recording: %w\nAs a dump: %w",
		path, firstProblem, notRecording, notDump)
}

// namesScenario is also true for a word that names nothing, so that the error suggests a built-in.
func namesScenario(word string) bool {
	info, err := os.Stat(word)
	switch {
	case word == dumpfile.Stdin:
		return false
	case slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(word))), err != nil, info.IsDir():
		return true
	case !info.Mode().IsRegular(): // a pipe can be read only once
		return false
	}
	_, err = scenarios.LoadLineup([]string{word})
	return err == nil
}

func (f *exportFlags) openScenario(cmd *cobra.Command, args []string) (_ film.Source, closeSource func(), _ error) {
	lineup, err := scenarios.LoadLineup(args, f.overrides...)
	if err != nil {
		return film.Source{}, nil, err
	}
	options := withHostAccess(f.run)
	options.Virtual = !f.real
	options.Headless = true
	if err := checkRunnable(cmd, lineup, options); err != nil {
		return film.Source{}, nil, err
	}
	source := lineupSource(lineup, runCommand(args, f.overrides, options.Virtual))
	if len(lineup.Scenarios) > 1 {
		if !options.Virtual {
			return film.Source{}, nil, errors.New("several scenarios are exported only on the virtual clock")
		}
		source.Footage = playback.LineupFootage(lineup, options)
		return source, func() {}, nil
	}
	scenario := lineup.Scenarios[0]
	source.Footage = playback.ScenarioFootage(scenario, options)
	if options.Virtual {
		return source, func() {}, nil
	}
	cmd.PrintErrln(watch.Printable("Running " + scenario.Name() + " in real time; Ctrl-C stops."))
	recording, closeSource, err := recordInRealTime(cmd.Context(), scenario, options)
	if err == nil {
		source.Open = playback.RecordingFootage(recording).Open
	}
	return source, closeSource, err
}

// recordInRealTime runs a scenario into a temporary recording, because an export goes through its source twice.
func recordInRealTime(
	ctx context.Context, scenario *scenarios.Scenario, options scenarios.Options,
) (_ *record.Recording, remove func(), err error) {
	folder, err := os.MkdirTemp("", "pooltop-export-")
	if err != nil {
		return nil, nil, err
	}
	defer func() {
		if err != nil {
			_ = os.RemoveAll(folder) // the first error says more
		}
	}()
	path := filepath.Join(folder, "run")
	recordings, err := record.NewSeries(path, false)
	if err != nil {
		return nil, nil, err
	}
	run, err := scenario.Start(options)
	if err != nil {
		return nil, nil, err
	}
	recorder := recordings.Next()
	playback.Record(recorder, scenario, run, options)
	err = playback.Observe(run, recorder).FinishInRealTime(ctx)
	if err := cmp.Or(err, recorder.End(playback.FinalReport(ctx, run, false), run.Err()), ctx.Err()); err != nil {
		return nil, nil, err
	}
	recording, err := record.Open(path)
	return recording, func() {
		recording.Close()
		_ = os.RemoveAll(folder) // the system clears what is left
	}, err
}

func scenarioSource(s *scenarios.Scenario, command string) film.Source {
	return film.Source{Name: s.Name(), About: s.About(), Story: s.Story(), Expected: s.Duration(), Command: command}
}

func lineupSource(l *scenarios.Lineup, command string) film.Source {
	return film.Source{Name: l.Name, About: l.About, Story: l.Story, Expected: l.Duration(), Command: command}
}

func recordingSource(r *record.Recording, command string) film.Source {
	return film.Source{
		Footage: playback.RecordingFootage(r),
		Name:    r.Name,
		About:   r.About,
		Story:   r.Story,
		Command: command,
	}
}
