package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/printer"
	"github.com/pooltop/pooltop/internal/threaddump"
	"github.com/pooltop/pooltop/internal/tui"
)

// watchingStory is what the interface's help says of a source that is another process.
const watchingStory = "This is another process. What pooltop cannot know of it reads unknown, " +
	"and an orphan that is inferred from outside is only suspected. A JVM's agent shows more. " +
	"Press w to draft a scenario from its pools, and try a new size there first."

// longestLook is how long a single printed snapshot may wait for the samples that tell stuck from busy.
const longestLook = 5 * time.Second

// watch shows or prints a target until the user or --duration stops it. address is how the set command would name it.
func (f *attachFlags) watch(cmd *cobra.Command, target probe.Target, address string) error {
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
	var controls watch.Controls
	if targetControls, ok := target.Probe.(watch.Controls); ok && !f.readOnly {
		ledger := playback.NewLedger(targetControls)
		defer printLeftChanges(cmd.ErrOrStderr(), ledger, target.Name, address)
		controls = ledger
	}
	open := func(watch.Clock) (tui.Playback, error) {
		return playback.Watch(target, recordings.Next()).Playback(controls), nil
	}
	export := exportFromScreen(film.Source{Name: target.Name, Command: attachCommand(address)})
	err = tui.Run(ctx, []tui.Entry{{Name: target.Name, Story: watchingStory, Open: open, Export: export}}, f.screen)
	return cmp.Or(err, recordings.Err())
}

// printLeftChanges lists the settings that a process is left with, if any, and the command that undoes them.
func printLeftChanges(out io.Writer, ledger *playback.Ledger, name, address string) {
	left, undo := ledger.Left()
	if len(left) == 0 {
		return
	}
	fmt.Fprintln(out, watch.Printable("Left changed in "+name+":"))
	for _, change := range left {
		fmt.Fprintln(out, watch.Printable(fmt.Sprintf("  %s=%s (was %s)", change.Path, change.New, change.Old)))
	}
	printUndo(out, address, undo)
}

// print prints a target's last snapshot. With --duration or --record it follows the target, also through failures
// once the target has answered, and prints a snapshot whenever the findings change. Without those flags it waits
// only until it is known whether a read has outlasted --timeout, and whether the waiting workers are stuck.
// If the target is unreachable at the end, print returns the cause.
func (f *attachFlags) print(ctx context.Context, out io.Writer, watched *playback.Watched) (err error) {
	once := f.duration == 0 && f.record.path == ""
	answered := false
	printedKey := "" // the findingsKey of the last snapshot printed
	printSnapshot := func(s *watch.Snapshot) error {
		view := printer.NewView(s, watched.History())
		view.Samples = watched.Samples()
		separator := ""
		if printedKey != "" {
			separator = "\n"
		}
		printedKey = findingsKey(s)
		return printResult(out, view, f.json, func(v *printer.View) string { return separator + printer.ViewText(v) })
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// The next dump of a large process may be minutes away.
	stopSoon := sync.OnceFunc(func() { time.AfterFunc(longestLook, stop) })
	watched.Follow(ctx, func() (more bool) {
		s := watched.Snapshot()
		if s.Stale && (once || !answered) {
			return false
		}
		answered = true
		if once {
			if threaddump.OrphansUndecided(&s) {
				return true
			}
			stopSoon()
			return findings.NeedsLaterSample(&s)
		}
		if !f.json && findingsKey(&s) != printedKey {
			err = printSnapshot(&s)
		}
		return err == nil
	})
	if err != nil {
		return err
	}
	last := watched.Snapshot()
	if !last.Stale {
		return printSnapshot(&last)
	}
	cause := cmp.Or(watched.Err(), errors.New("it was stopped before its first answer"))
	if answered && !once {
		err = printSnapshot(&last)
	}
	return cmp.Or(err, fmt.Errorf("%s: %w", last.Name, cause))
}

// findingsKey differs between two snapshots if they have different findings, or if only one is stale.
func findingsKey(s *watch.Snapshot) string {
	text := strconv.FormatBool(s.Stale)
	for _, f := range s.Findings {
		text += string(f.ID) + f.Subject.String() + string(f.Certainty)
	}
	return text
}
