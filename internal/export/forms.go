package export

import (
	"context"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/internal/export/cast"
	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/export/page"
	"github.com/pooltop/pooltop/internal/export/raster"
	"github.com/pooltop/pooltop/internal/export/svg"
	"github.com/pooltop/pooltop/internal/export/ticket"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/internal/tui/incident"
)

// A form is a kind of file. To add a form, add its row to forms.
type form struct {
	extension string
	// maxFrames bounds the frames at even intervals, and so the file's size. It is 1 for a still.
	maxFrames int
	// browsable is true if the reader chooses the view and the moment, perhaps on a phone.
	browsable bool
	// brisk is true if the form, unless it is given a speed, plays fast enough for its frames to be smooth,
	// and rests at each caption.
	brisk bool
	// lettered is true if the form has pooltop's own font, rather than the reader's.
	lettered bool
	encode   encoder
}

type encoder func(ctx context.Context, w io.Writer, f *film.Film, onProgress func(share float64)) error

var forms = []form{
	{extension: ".html", maxFrames: 300, browsable: true, encode: page.Encode},
	{extension: ".gif", maxFrames: 200, brisk: true, lettered: true, encode: raster.EncodeGIF},
	{extension: ".cast", maxFrames: 300, encode: quick(cast.Encode)},
	{extension: ".svg", maxFrames: 1, encode: quick(svg.Encode)},
	{extension: ".png", maxFrames: 1, lettered: true, encode: quick(raster.EncodePNG)},
	{extension: ".md", maxFrames: 1, encode: quick(encodeTicket)},
}

// longestPlay is how long a film plays at most, unless the user gives a speed.
const longestPlay = 90 * time.Second

// A phone's screen is as wide as can still be read, and has rows for the text that then wraps.
const phoneWidth, phoneHeight = 64, 30

// quick adapts an encoder that ends too soon to report its progress, or to be stopped.
func quick(encode func(io.Writer, *film.Film) error) encoder {
	return func(_ context.Context, w io.Writer, f *film.Film, _ func(float64)) error { return encode(w, f) }
}

func encodeTicket(w io.Writer, f *film.Film) error {
	_, err := io.WriteString(w, ticket.Text(&f.Account))
	return err
}

// Extensions returns the extension of each form, with its dot.
func Extensions() (extensions []string) {
	for _, f := range forms {
		extensions = append(extensions, f.extension)
	}
	return extensions
}

func formOf(path string) (form, error) {
	i := slices.Index(Extensions(), strings.ToLower(filepath.Ext(path)))
	if i < 0 {
		return form{}, fmt.Errorf("%s: the extension picks the form, and must be one of %s",
			path, strings.Join(Extensions(), " "))
	}
	return forms[i], nil
}

// A pace is how a film plays.
type pace struct {
	speed float64
	// rests is true if the film waits at each caption.
	rests bool
}

// paceFor returns the pace of a window of a source, at the speed that the user has given, or 0 for none.
func (f form) paceFor(window incident.Spell, given float64) pace {
	if given != 0 {
		return pace{speed: given}
	}
	longest := longestPlay
	if f.brisk {
		longest = time.Duration(f.maxFrames) * film.LookEvery
	}
	speed := max(1, math.Ceil(float64(window.To-window.From)/float64(longest)))
	return pace{speed: speed, rests: f.brisk && speed > 1}
}

// plan says what the form needs of a window of a source.
func (f form) plan(outline *film.Outline, window incident.Spell, pace pace, size tui.Size, view int) film.Plan {
	plan := film.Plan{Instants: []time.Duration{outline.Worst}, Views: []int{view}, Sizes: []tui.Size{size}}
	if f.maxFrames > 1 {
		plan.Instants = append(plan.Instants, f.evenInstants(window, pace.speed)...)
	}
	if pace.rests {
		plan.Rests = outline.Captions()
		plan.Instants = append(plan.Instants, plan.Rests...)
	}
	if f.browsable {
		plan.Instants = append(plan.Instants, outline.Moments()...)
		plan.Views = nil
		for i := range outline.Views {
			plan.Views = append(plan.Views, i)
		}
		if size.Width > phoneWidth {
			plan.Sizes = append(plan.Sizes, tui.Size{Width: phoneWidth, Height: max(size.Height, phoneHeight)})
		}
	}
	plan.Instants = slices.DeleteFunc(plan.Instants, func(at time.Duration) bool {
		return at < window.From || at > window.To
	})
	slices.Sort(plan.Instants)
	plan.Instants = slices.Compact(plan.Instants)
	return plan
}

// evenInstants covers a window with ten frames to a second of playing, or with as many as the form allows.
func (f form) evenInstants(window incident.Spell, speed float64) (instants []time.Duration) {
	shortest := time.Duration(float64(film.LookEvery) * speed)
	covered := float64(shortest) * float64(f.maxFrames) // by the most frames, at the shortest interval
	interval := shortest * time.Duration(max(1, math.Ceil(float64(window.To-window.From)/covered)))
	for at := window.From; at < window.To; at += interval {
		instants = append(instants, at)
	}
	return append(instants, window.To)
}
