package cli

import (
	"context"

	"github.com/pooltop/pooltop/internal/procstat"
	"github.com/pooltop/pooltop/scenarios"
	"github.com/pooltop/pooltop/ui"
)

// show runs a scenario in the interface, with the built-in ones in its picker. If
// the user quits on a run that has ended by itself, that run decides the exit code.
func show(ctx context.Context, first *scenarios.Scenario, options scenarios.Options) error {
	all, err := builtIns()
	if err != nil {
		return err
	}
	var last *playback
	meter := procstat.NewMeter()
	entry := func(s *scenarios.Scenario) ui.Entry {
		return ui.Entry{Name: s.Name(), About: s.About(), Story: s.Story(), Open: func() (ui.Playback, error) {
			p, err := newPlayback(s, options, meter)
			if err != nil {
				return nil, err
			}
			last = p
			return p, nil
		}}
	}
	entries := []ui.Entry{entry(first)}
	for _, s := range all {
		if s.Name() != first.Name() {
			entries = append(entries, entry(s))
		}
	}
	if err := ui.Run(ctx, entries); err != nil {
		return err
	}
	if report := last.report.Load(); report != nil {
		return judge(last.Run, report)
	}
	return nil
}
