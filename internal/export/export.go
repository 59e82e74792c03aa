// Package export turns a source into a file for someone who has no pooltop: a web page, a GIF, a cast, a picture or
// a ticket. [Write] picks the form by the file's extension. The caller is internal/cli.
//
// No view is written twice. Package film takes frames from the interface's own canvas, and each of the packages
// page, raster, cast, svg and ticket encodes a film in its form.
package export

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/spelling"
	"github.com/pooltop/pooltop/internal/base/wholefile"
	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/export/raster"
	"github.com/pooltop/pooltop/internal/export/ticket"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/incident"
)

var (
	// DefaultSize is the size of the screen, unless the options have another. A lineup may take fewer rows.
	DefaultSize = tui.Size{Width: 120, Height: 36}
	// MinSize is the smallest screen that says anything.
	MinSize = tui.Size{Width: 40, Height: 12}
)

// Options says what to export of a source. The zero value is all of it, in its first view.
type Options struct {
	Overwrite bool
	Size      tui.Size
	// Light chooses the theme. If it is unknown, a page follows its reader's system and the other forms are dark.
	Light watch.Maybe[bool]
	// View is a view's name or number.
	View string
	// From and To bound the instants that are shown. A still shows the worst moment between them.
	From time.Duration
	To   watch.Maybe[time.Duration]
	// Speed is how many seconds of the source pass in a second of playing.
	Speed float64
	// Still, if not nil, is the frame of a .png or an .svg.
	Still *canvas.Frame
	// OnProgress, if not nil, is called with the share of the work that is done, from 0 to 1.
	OnProgress func(share float64)
}

// A Result describes the file that was written.
type Result struct {
	Bytes int
	// Contents says what the file shows, such as "0s to 1m10s at 1×".
	Contents string
	// Undrawn are the characters that show as boxes, because a picture's font lacks them.
	Undrawn []rune
	// Ticket is the text of the source's ticket, whatever the form.
	Ticket string
}

// Check returns why a file could not be written, as far as that can be told before any work is done.
// If the file exists and overwrite is false, the error matches fs.ErrExist.
func Check(path string, overwrite bool) error {
	if _, err := formOf(path); err != nil {
		return err
	}
	return wholefile.Check(path, overwrite)
}

// Write exports a source. If it fails, or ctx is done, it leaves any file at the path as it was.
func Write(ctx context.Context, path string, source film.Source, options Options) (Result, error) {
	if err := Check(path, options.Overwrite); err != nil {
		return Result{}, err
	}
	form, _ := formOf(path) // Check has found it
	shot, err := options.shoot(ctx, source, form)
	if err != nil {
		return Result{}, err
	}
	var data bytes.Buffer
	if err := cmp.Or(form.encode(ctx, &data, shot, options.progress(0.7, 1)), ctx.Err()); err != nil {
		return Result{}, err
	}
	options.progress(0, 1)(1)
	result := Result{Bytes: data.Len(), Contents: contentsOf(shot), Ticket: ticket.Text(&shot.Account)}
	if form.lettered {
		result.Undrawn = raster.Undrawn(shot)
	}
	return result, wholefile.Write(path, data.Bytes(), options.Overwrite)
}

func (o *Options) shoot(ctx context.Context, source film.Source, form form) (*film.Film, error) {
	window := incident.Spell{From: o.From, To: clock.Forever}
	if o.To.Known {
		window.To = o.To.Value
	}
	size := cmp.Or(o.Size, DefaultSize)
	outline, err := film.Survey(ctx, source, window, size.Width, o.progress(0, 0.2))
	if err != nil {
		return nil, err
	}
	if o.Size != size && outline.Rows > 0 {
		size.Height = min(size.Height, max(outline.Rows, MinSize.Height))
	}
	view, err := findView(outline.Views, o.View)
	if err != nil {
		return nil, err
	}
	window.From = max(window.From, outline.Start)
	window.To = max(window.From, min(window.To, outline.End))
	pace := form.paceFor(window, o.Speed)
	plan := form.plan(outline, window, pace, size, view)
	shot, err := outline.Shoot(ctx, plan, o.progress(0.2, 0.7))
	if err != nil {
		return nil, err
	}
	shot.View = slices.Index(plan.Views, view)
	shot.Speed = pace.speed
	shot.Light = o.Light
	if o.Still != nil && form.maxFrames == 1 {
		shot.Frames()[shot.Poster] = *o.Still
	}
	return shot, nil
}

// progress returns the function through which one stage reports its share of the whole work.
func (o *Options) progress(from, to float64) func(share float64) {
	return func(share float64) {
		if o.OnProgress != nil {
			o.OnProgress(from + share*(to-from))
		}
	}
}

// findView returns the index of the view that has a name or a number. No name means the first view.
func findView(views []string, wanted string) (int, error) {
	names := make([]string, len(views))
	for i, view := range views {
		names[i] = strings.ToLower(view)
		if wanted == "" || strings.EqualFold(wanted, view) || wanted == strconv.Itoa(i+1) {
			return i, nil
		}
	}
	return 0, fmt.Errorf("this source has no view %q; %s", wanted, spelling.Hint(wanted, names))
}

func contentsOf(f *film.Film) string {
	first, last := f.Instants[0], f.Instants[len(f.Instants)-1]
	if first == last {
		return "the moment at " + watch.Brief(first)
	}
	return fmt.Sprintf("%s to %s at %g×", watch.Brief(first), watch.Brief(last), f.Speed)
}
