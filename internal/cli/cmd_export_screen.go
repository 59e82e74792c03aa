package cli

import (
	"context"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/wholefile"
	"github.com/pooltop/pooltop/internal/export"
	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/tui"
)

// exportFromScreen returns what the interface's key does with a source. The request brings the source's footage.
func exportFromScreen(source film.Source) tui.ExportFunc {
	return func(ctx context.Context, request tui.ExportRequest) error {
		shown := source
		shown.Footage = request.Footage
		shown.Expected = request.Now
		if shown.Edited != "" {
			shown.Command = runCommand([]string{"edited.yaml"}, nil, true)
		}
		screen := tui.Size{Width: request.Frame.Width, Height: len(request.Frame.Rows)}
		options := export.Options{
			Overwrite: request.Overwrite,
			Size: tui.Size{
				Width:  min(max(screen.Width, export.MinSize.Width), limits.ExportColumns.Max),
				Height: min(max(screen.Height, export.MinSize.Height), limits.ExportRows.Max),
			},
			Light:      watch.Known(request.Light),
			View:       strconv.Itoa(request.View + 1),
			To:         watch.Maybe[time.Duration]{Value: request.Now, Known: !request.Ended},
			OnProgress: request.OnProgress,
		}
		if options.Size == screen {
			options.Still = &request.Frame
		}
		result, err := export.Write(ctx, wholefile.ExpandHome(request.Path), shown, options)
		if err != nil {
			return err
		}
		// The interface is on os.Stdout too. Each of its frames is one write, so this cannot fall inside a frame.
		_, err = io.WriteString(os.Stdout, ansi.SetSystemClipboard(result.Ticket))
		return err
	}
}
