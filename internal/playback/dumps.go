package playback

import (
	"cmp"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/tui"
)

// dumps is a playback that shows one snapshot of a series, with the earlier snapshots as its history.
type dumps struct {
	series []watch.Snapshot
	shown  int
}

// Dumps opens a series at its last snapshot, and sets each snapshot's findings. The series must not be empty.
func Dumps(series []watch.Snapshot) tui.Playback {
	for i := range series {
		findings.Judge(&series[i])
	}
	return &dumps{series, len(series) - 1}
}

func (*dumps) Play() {}

func (*dumps) Close() {}

func (d *dumps) Snapshot() watch.Snapshot { return d.series[d.shown] }

// Subscribe returns a feed that already holds the events up to the snapshot shown.
func (d *dumps) Subscribe(_ int, kinds ...watch.EventKind) *watch.Feed {
	var hub watch.Hub
	var sightings probe.SampleEvents
	feed := hub.Subscribe(watch.Unbounded, kinds...)
	for i := range d.series[:d.shown+1] {
		sightings.Publish(&d.series[i], hub.Publish)
	}
	return feed
}

// Seek implements tui.Seeker, by going one dump towards the instant.
func (d *dumps) Seek(instant time.Duration) (tui.Playback, error) {
	next := d.shown + cmp.Compare(instant, d.series[d.shown].At)
	if next == d.shown || next < 0 || next >= len(d.series) {
		return d, nil
	}
	return &dumps{d.series, next}, nil
}

// Save implements tui.Saver.
func (d *dumps) Save(path string, overwrite bool) error {
	return saveDraft(path, overwrite, d.Snapshot())
}
