// Package film goes through a source's footage, and keeps what the encoders need: the screens, as a [Film], and the
// words, as an [Account]. [Survey] goes through it once to learn how long it lasts and when it is worst, and
// [Outline.Shoot] goes through it again with the cameras. The caller is package export.
package film

import (
	"context"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/internal/tui/canvas"
)

// lanesSize bounds the small timeline of an account. Its width suits a ticket's column.
var lanesSize = tui.Size{Width: 100, Height: 18}

// A Source is something to export.
type Source struct {
	tui.Footage
	Name, About, Story string
	// Command is the shell command that shows the source again.
	Command string
	// Expected is about how long the source lasts, or 0 if that is unknown. It is only for reporting progress.
	Expected time.Duration
}

// A Film is a source's screens at a list of instants, in some views and at some sizes.
type Film struct {
	Account
	// Instants rise. There is at least one.
	Instants []time.Duration
	// Poster is the index of the instant at which things are worst.
	Poster int
	// Views are the names of the views that were shot, and View is the index of the view to show first.
	Views []string
	View  int
	// Tracks has a track for each size.
	Tracks []Track
	// Speed is how many seconds of the source pass in a second of playing.
	Speed float64
	// Rests are the instants at which an animation waits, so that a caption can be read.
	Rests []time.Duration
	// Light is unknown if the user has chosen no theme.
	Light watch.Maybe[bool]
}

// A Track has the frames of one size, by view and then by instant.
type Track [][]canvas.Frame

// Frames returns the frames of the first size, in the view to show first.
func (f *Film) Frames() []canvas.Frame { return f.Tracks[0][f.View] }

// Still returns the one frame that stands for the film.
func (f *Film) Still() canvas.Frame { return f.Frames()[f.Poster] }

// PlayedAt returns how long the film has been playing when it gets to an instant.
func (f *Film) PlayedAt(instant time.Duration) time.Duration {
	return time.Duration(float64(instant-f.Instants[0]) / f.Speed)
}

// A Plan says what to shoot.
type Plan struct {
	// Instants rise, and include the outline's worst moment.
	Instants []time.Duration
	// Views are indexes in the outline's views.
	Views []int
	Sizes []tui.Size
	// Rests are those of the instants at which an animation waits.
	Rests []time.Duration
}

// Shoot returns the film of a plan. Instants at which a source of samples has not moved on are left out.
// It calls onProgress with the share of the work that is done.
func (o *Outline) Shoot(ctx context.Context, plan Plan, onProgress func(share float64)) (*Film, error) {
	reel, err := o.source.Open()
	if err != nil {
		return nil, err
	}
	defer reel.Close()
	crew := o.newCrew(reel, plan.Sizes)
	film := &Film{Account: o.account, Tracks: make([]Track, len(plan.Sizes))}
	for _, view := range plan.Views {
		film.Views = append(film.Views, o.Views[view])
		for i := range film.Tracks {
			film.Tracks[i] = append(film.Tracks[i], nil)
		}
	}
	last := plan.Instants[len(plan.Instants)-1]
	for _, instant := range plan.Instants {
		crew.advance(ctx, instant, func() { onProgress(float64(crew.reached+1) / float64(last+1)) })
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if at := crew.snapshot.At; len(film.Instants) == 0 || at > film.Instants[len(film.Instants)-1] {
			film.Instants = append(film.Instants, at)
			crew.shoot(film.Tracks, plan.Views)
		}
		if slices.Contains(plan.Rests, instant) {
			film.Rests = append(film.Rests, film.Instants[len(film.Instants)-1])
		}
		if instant == o.Worst {
			film.Poster = len(film.Instants) - 1
			film.noteWorst(&crew.snapshot, crew.lanes.Lanes())
		}
	}
	return film, nil
}

// A crew is a reel and the cameras that follow it. It is the cameras' source, so that they share each snapshot.
type crew struct {
	tui.Reel
	snapshot watch.Snapshot
	reached  time.Duration
	cameras  []*tui.Camera
	lanes    *tui.Camera
}

func (o *Outline) newCrew(reel tui.Reel, sizes []tui.Size) *crew {
	c := &crew{Reel: reel, snapshot: reel.Snapshot(), reached: -1}
	entry := tui.Entry{Name: o.source.Name, About: o.source.About, Story: o.source.Story, Duration: o.End}
	for _, size := range sizes {
		camera := tui.NewCamera(entry, c, size)
		camera.Foresee(o.captions)
		camera.AddNotes(o.source.Notes)
		c.cameras = append(c.cameras, camera)
	}
	c.lanes = tui.NewCamera(entry, c, lanesSize)
	return c
}

// Snapshot implements watch.Source.
func (c *crew) Snapshot() watch.Snapshot { return c.snapshot }

// Members implements tui.Lineup.
func (c *crew) Members() []tui.Member { return tui.MembersOf(c.Reel) }

// advance moves on in small steps, as the screen would have, because the charts and the findings' times need them.
func (c *crew) advance(ctx context.Context, instant time.Duration, onStep func()) {
	for c.reached < instant && ctx.Err() == nil {
		c.reached = min(nextLook(c.reached), instant)
		c.Advance(ctx, c.reached)
		c.snapshot = c.Reel.Snapshot()
		for _, camera := range c.cameras {
			camera.Refresh()
		}
		c.lanes.Refresh()
		onStep()
	}
}

// shoot adds a frame of each view to each track.
func (c *crew) shoot(tracks []Track, views []int) {
	for i, camera := range c.cameras {
		for j, view := range views {
			tracks[i][j] = appendFrame(tracks[i][j], camera.Shoot(view))
		}
	}
}

// appendFrame lets a frame share the rows that have not changed, which are most of a film.
func appendFrame(frames []canvas.Frame, next canvas.Frame) []canvas.Frame {
	if len(frames) > 0 {
		for y, row := range frames[len(frames)-1].Rows {
			if slices.Equal(row, next.Rows[y]) {
				next.Rows[y] = row
			}
		}
	}
	return append(frames, next)
}
