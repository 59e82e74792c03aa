package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/printer"
	"github.com/pooltop/pooltop/internal/threaddump"
	"github.com/pooltop/pooltop/internal/tui"
)

const watchingStory = "This is another process. What pooltop cannot know of it reads unknown, and an orphan that is " +
	"inferred from outside is only suspected. Press w to draft a scenario from its pools, and try a new size there first."

// watch shows or prints a target until the user or --duration stops it.
func (f *attachFlags) watch(cmd *cobra.Command, target probe.Target) error {
	ctx, stop := context.WithTimeout(cmd.Context(), cmp.Or(f.duration, clock.Forever))
	defer stop()
	recordings, err := f.record.open()
	if err != nil {
		return err
	}
	if !f.interactive(cmd) {
		watched := playback.Watch(target, recordings.Next())
		err = f.print(ctx, cmd.OutOrStdout(), watched)
		watched.Close()
		return cmp.Or(err, recordings.Err())
	}
	defer nameRecordings(cmd, recordings)
	open := func(watch.Clock) (tui.Playback, error) {
		return playback.Watch(target, recordings.Next()).Playback(), nil
	}
	err = tui.Run(ctx, []tui.Entry{{Name: target.Name, Story: watchingStory, Open: open}}, f.look)
	return cmp.Or(err, recordings.Err())
}

// print follows a target through its failures, unless it has never answered or just one snapshot
// was asked for. That snapshot waits until it is known whether a read has outlasted --timeout.
// A watch that ends on a stale state prints that state, and returns the cause.
func (f *attachFlags) print(ctx context.Context, out io.Writer, watched *playback.Watched) (err error) {
	once := f.duration == 0 && f.record.path == ""
	answered := false
	told := "" // the gist of the last snapshot that was printed
	tell := func(s *watch.Snapshot) error {
		view := printer.NewView(s, watched.History())
		view.Samples = watched.Samples()
		gap := strings.Repeat("\n", min(len(told), 1))
		return printResult(out, view, f.json, func(v *printer.View) string { return gap + printer.ViewText(v) })
	}
	watched.Follow(ctx, func() bool {
		s := watched.Snapshot()
		if s.Stale && (once || !answered) {
			return false
		}
		answered = true
		if !once && !f.json && gist(&s) != told {
			err = tell(&s)
			told = gist(&s)
		}
		return err == nil && (!once || threaddump.OrphansUndecided(&s))
	})
	if err != nil {
		return err
	}
	last := watched.Snapshot()
	if !last.Stale {
		return tell(&last)
	}
	cause := cmp.Or(watched.Err(), errors.New("it was stopped before its first answer"))
	if answered && !once {
		err = tell(&last)
	}
	return cmp.Or(err, fmt.Errorf("%s: %w", last.Name, cause))
}

// gist is what must differ for a snapshot to be printed.
func gist(s *watch.Snapshot) string {
	text := strconv.FormatBool(s.Stale)
	for _, f := range s.Findings {
		text += string(f.ID) + f.Subject.String()
	}
	return text
}
