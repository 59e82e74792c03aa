package tui

import (
	"context"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/caption"
)

// A Reel is a source that moves only when it is advanced, and then as fast as it can. Its snapshots have findings.
type Reel interface {
	watch.Source
	// Advance moves on to an instant, or to the reel's first or last instant if that is nearer.
	// It reports whether the reel goes on from there.
	Advance(ctx context.Context, instant time.Duration) (more bool)
	Close()
}

// Footage is a source's past, which can be gone through any number of times. An export is made from it.
type Footage struct {
	// Open returns a new reel at the start. Only one reel may be open at a time.
	Open func() (Reel, error)
	// Settings are those that the source began with, if it has any.
	Settings []watch.Setting
	// Notes are the user's. A reel may publish some of them too.
	Notes []caption.Caption
	// Edited is a scenario file that repeats the run, if the user has changed the run.
	Edited string
}

// An Archiver is a playback that can give its own past. The interface keeps a [Tape] of any other playback.
type Archiver interface {
	// HasFootage reports whether Footage will work. The answer never changes.
	HasFootage() bool
	// Footage returns the past, which any goroutine may go through. It ends now, or later.
	Footage() Footage
}
