package tui

import (
	"context"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A Playback is a source that the interface starts and ends. It offers the user more by also
// implementing watch.Controls, or any of the other interfaces in this file.
type Playback interface {
	watch.Source
	// Play drives the source, and returns once the source has ended or been closed.
	Play()
	// Close ends the playback, whether or not Play has been called.
	Close()
}

// A TimeController is a playback whose time the user can pause, speed up and rewind.
type TimeController interface {
	Pace() Pace
	SetPace(Pace)
	// StepOnce pauses the playback, and lets one event happen.
	StepOnce()
	// WaitFor makes the playback wait while a feed is nearly full, so that the feed skips no events. A seek does not
	// wait.
	WaitFor(*watch.Feed)
	Seeker
}

// A Seeker is a playback that can go to another of its instants.
// A run on the real clock refuses until it has ended, and then goes back as a run on the virtual clock.
type Seeker interface {
	// Seek returns a playback that is on its way to the instant. If that is a new playback,
	// the caller must close this playback, and play the new playback in its place.
	Seek(instant time.Duration) (Playback, error)
}

// Pace is how a TimeController's time moves.
type Pace struct {
	// Speed is a multiple of the wall clock's speed.
	Speed  float64
	Paused bool
	// UntilTrouble fast-forwards to the next timeout, rejection or opened breaker that is not more of the same, and
	// pauses there.
	UntilTrouble bool
	// Seeking is true while the playback fast-forwards to the instant Goal.
	Seeking bool
	Goal    time.Duration
}

// Stopped reports whether time stands still: the pace is paused, and is not fast-forwarding.
func (p Pace) Stopped() bool { return p.Paused && !p.Seeking && !p.UntilTrouble }

// A Recaller is a TimeController that may take long to go back, and that remembers some of its snapshots meanwhile.
type Recaller interface {
	TimeController
	// Recall returns the snapshots up to an instant, oldest first. They must not be changed, and only the last is sure
	// to have findings.
	Recall(instant time.Duration) []*watch.Snapshot
	// PassedUpTo returns the findings of instants that have gone by between frames, up to an instant, oldest first.
	// The snapshots have nothing else but their time, and each is returned once.
	PassedUpTo(instant time.Duration) []watch.Snapshot
}

// A Forker is a TimeController that forks when its past is changed.
type Forker interface {
	// Earlier returns the state that the run would have now without the fork's change, or nil before any fork.
	Earlier() *watch.Snapshot
	// EarlierFeed returns the feed that has that run's events from its start, or nil before any fork.
	EarlierFeed() *watch.Feed
}

// A Chaptered playback knows when its captions are due, including those that it has yet to publish.
type Chaptered interface {
	Chapters() []time.Duration
}

// An Annotator is a playback that keeps the user's notes, as captions.
type Annotator interface {
	// Note adds a note at an instant that has been played. It returns the recording that now has the note, or "".
	// The error says why a recording could not take the note.
	Note(at time.Duration, text string) (recording string, err error)
}

// A Lineup is a playback of several runs, which are shown stacked on one time axis. Its own snapshots have the time,
// the findings and the ending of them all, and no pools.
type Lineup interface {
	Members() []Member
}

// MembersOf returns the runs of a source that is a Lineup, and otherwise nil. A source that wraps another can
// implement Members with it.
func MembersOf(source watch.Source) []Member {
	if several, ok := source.(Lineup); ok {
		return several.Members()
	}
	return nil
}

// A Member is one run of a Lineup.
type Member struct {
	watch.Source
	About string
}

// A Saver is a playback that can be saved as a scenario file.
type Saver interface {
	// Save writes the file. If the file exists and overwrite is false, the error is fs.ErrExist.
	Save(path string, overwrite bool) error
}

// An AgentHost is a playback of a JVM. Its watch.Controls work only once the user has let an agent into the JVM.
type AgentHost interface {
	HasAgent() bool
	// LoadAgent may take seconds. The snapshots that the agent then gives have settings.
	LoadAgent(ctx context.Context) error
}

// A Stacker is a playback whose threads have real stacks.
type Stacker interface {
	// Stack returns a thread's frames, innermost first.
	Stack(pool, thread string) []watch.Frame
}
