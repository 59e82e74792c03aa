package cli

import (
	"context"
	"sync/atomic"

	"github.com/pooltop/pooltop/internal/procstat"
	"github.com/pooltop/pooltop/scenarios"
	"github.com/pooltop/pooltop/ui"
)

// show runs a scenario in the interface, with the built-in ones in its picker. If
// the user quits on a run that has ended by itself, that run decides the exit code.
func (f *runFlags) show(ctx context.Context, file *saves) error {
	all, err := builtIns()
	if err != nil {
		return err
	}
	var last, ofFile atomic.Pointer[playback]
	meter, first := procstat.NewMeter(), file.latest.Load()
	entry := func(s *scenarios.Scenario) ui.Entry {
		return ui.Entry{Name: s.Name(), About: s.About(), Story: s.Story(), Open: func() (ui.Playback, error) {
			version := s
			if s == first {
				version = file.latest.Load()
			}
			p, err := newPlayback(version, f.options, meter)
			if err != nil {
				return nil, err
			}
			if last.Store(p); s == first {
				ofFile.Store(p)
			}
			return p, nil
		}}
	}
	entries := []ui.Entry{entry(first)}
	for _, s := range all {
		if s.Name() != first.Name() {
			entries = append(entries, entry(s))
		}
	}
	defer file.follow(func() {
		if p := ofFile.Load(); p != nil {
			p.notice.Store(new(file.apply(p.Run)))
		}
	})()
	if err := ui.Run(ctx, entries); err != nil {
		return err
	}
	if p := last.Load(); p.report.Load() != nil {
		return judge(p.Run, p.report.Load())
	}
	return nil
}
