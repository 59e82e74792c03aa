package tui

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A Playback is a source that the interface starts and ends. It can offer more by being
// a watch.Controls, or any of the other interfaces of this package.
type Playback interface {
	watch.Source
	// Play runs it, and returns once it has ended or been closed.
	Play()
	// Close ends it, whether or not Play has been called.
	Close()
}

// A Traveller is a playback whose time the user can stop, hurry and turn back.
type Traveller interface {
	Pace() Pace
	SetPace(Pace)
	// StepOnce pauses it, and lets one event happen.
	StepOnce()
	Seeker
}

// A Seeker is a playback that can go to another of its instants.
type Seeker interface {
	// Seek returns a playback that is on its way there: this one, or a new one to take its place.
	Seek(instant time.Duration) (Playback, error)
}

// Pace is how a Traveller's time moves.
type Pace struct {
	// Speed is 1 for that of the wall clock.
	Speed  float64
	Paused bool
	// UntilTrouble hurries to the next timeout or rejection, and pauses there.
	UntilTrouble bool
	// Seeking is true while it hurries to the instant Goal.
	Seeking bool
	Goal    time.Duration
}

// A Comparer is a Traveller that forks when its past is changed.
type Comparer interface {
	// Earlier returns the run as it had gone by now before the fork, or nil.
	Earlier() *watch.Snapshot
}

// An Exporter is a playback that can be saved as a scenario file.
type Exporter interface {
	// Save writes the file. Unless told to overwrite one, it fails with fs.ErrExist.
	Save(path string, overwrite bool) error
}

// A Stacker is a playback whose threads have real stacks.
type Stacker interface {
	// Stack returns a thread's frames, innermost first.
	Stack(pool, thread string) []watch.Frame
}
