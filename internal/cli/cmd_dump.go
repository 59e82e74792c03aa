package cli

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/printer"
	"github.com/pooltop/pooltop/internal/threaddump/dumpfile"
	"github.com/pooltop/pooltop/internal/tui"
)

type dumpFlags struct {
	outputFlags
	timeout time.Duration
}

func newDump() *cobra.Command {
	var f dumpFlags
	cmd := &cobra.Command{
		Use:   "dump FILE...",
		Short: "Open thread dumps",
		Long: "Open what jstack, jcmd, SIGQUIT, Actuator or Go's pprof wrote, also from the middle of a log.\n" +
			"Several dumps make a timeline. The file - is standard input.",
		Example: "  pooltop dump ticket-1.txt ticket-2.txt\n  kubectl logs shop-7d9f | pooltop dump -",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, errors.New("name a file, or - for standard input"))
			}
			return nil
		},
		RunE: f.open,
	}
	cmd.Flags().SortFlags = false
	declareTimeout(cmd, &f.timeout)
	f.declareForView(cmd)
	return cmd
}

func (f *dumpFlags) open(cmd *cobra.Command, paths []string) error {
	series, err := dumpfile.Series(paths, cmd.InOrStdin(), f.timeout)
	if err != nil {
		return err
	}
	last := series[len(series)-1]
	if f.interactive(cmd) {
		return tui.Run(cmd.Context(), []tui.Entry{{
			Name:  last.Name,
			Story: watchingStory,
			Open:  func(watch.Clock) (tui.Playback, error) { return playback.Dumps(series), nil },

			Export: exportFromScreen(film.Source{Name: last.Name, Command: dumpCommand(cmd, paths)}),
		}}, f.screen)
	}
	findings.Judge(&last)
	view := printer.NewView(&last, nil)
	view.Samples = len(series)
	if gone := findings.Gone(series); len(gone) > 0 {
		view.Notices = append(view.Notices, "Earlier dumps also had: "+strings.Join(gone, ", ")+".")
	}
	return printResult(cmd.OutOrStdout(), view, f.json, printer.ViewText)
}
