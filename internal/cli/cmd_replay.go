package cli

import (
	"cmp"
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/printer"
	"github.com/pooltop/pooltop/internal/record"
	"github.com/pooltop/pooltop/internal/tui"
)

type replayFlags struct {
	outputFlags
	lines bool
}

func newReplay() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Open a recording",
		Long: "Open what --record wrote. On a terminal it shows the interface, with seeking.\n" +
			"Piped, it prints what the run did, and exits as the run did.",
		Example: "  pooltop run orphan-pileup --record outage.rec\n  pooltop replay outage.rec",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return f.replay(cmd, args[0]) },
	}
	cmd.Flags().SortFlags = false
	f.declare(cmd)
	cmd.Flags().BoolVar(&f.lines, "lines", false, "print only the recording's own JSON lines, for a script")
	cmd.MarkFlagsMutuallyExclusive("lines", "json")
	cmd.MarkFlagsMutuallyExclusive("lines", "timeline")
	return cmd
}

func (f *replayFlags) replay(cmd *cobra.Command, path string) error {
	recording, err := record.Open(path)
	if err != nil {
		return err
	}
	defer recording.Close()
	if f.interactive(cmd) && !f.lines {
		return tui.Run(cmd.Context(), []tui.Entry{{
			Name:  recording.Name,
			About: recording.About,
			Story: recording.Story,
			Open:  func(watch.Clock) (tui.Playback, error) { return playback.Replay(recording), nil },

			Export: exportFromScreen(recordingSource(recording, shellCommand("replay", path))),
		}}, f.screen)
	}
	printLines(cmd.ErrOrStderr(), recording.Truncated)
	if f.lines {
		_, err := io.Copy(cmd.OutOrStdout(), recording.Lines())
		return err
	}
	if recording.Watched {
		last := recording.Last()
		findings.Judge(&last)
		return printResult(cmd.OutOrStdout(), printer.NewView(&last, nil), f.json, printer.ViewText)
	}
	source := recording.ReplayFrom(0)
	output := f.newRunOutput(cmd.OutOrStdout(), source, math.MaxInt)
	if len(output.observers) > 0 {
		err = playback.Observe(source, output.observers...).Finish(cmd.Context())
	}
	report := recording.Report()
	return cmp.Or(output.finish(report), err, runError(report, recording.Limit))
}
