package playback

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui"
)

const (
	// maxAlbumWeight bounds an album's threads and pools, and so keeps it to some megabytes.
	maxAlbumWeight = 20_000
	// fewestSnapshots are kept of a crowd, whatever they weigh.
	fewestSnapshots = 8
	// nearby is how far from its focus an album stays about as dense as at the focus itself.
	nearby = 5 * time.Second
)

// An album has snapshots of the whole of a run, which lie further apart the further they are from where the user is.
// A run that is rewound repeats itself exactly, so it takes the album over. It is safe for concurrent use.
type album struct {
	mu        sync.Mutex
	snapshots []*watch.Snapshot // in the order of time
	weight    int
}

func weightOf(s *watch.Snapshot) int { return tui.SnapshotWeight(s) + len(s.Processes) }

// search returns the index of the snapshot of an instant, or else the index that it would have.
func (a *album) search(instant time.Duration) (index int, found bool) {
	return slices.BinarySearchFunc(a.snapshots, instant, func(s *watch.Snapshot, at time.Duration) int {
		return cmp.Compare(s.At, at)
	})
}

// add keeps a snapshot, in place of any other of its instant. focus is where the user is, or is going.
func (a *album) add(s watch.Snapshot, focus time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	i, found := a.search(s.At)
	if found {
		a.remove(i)
	}
	a.snapshots = slices.Insert(a.snapshots, i, &s)
	a.weight += weightOf(&s)
	for a.weight > maxAlbumWeight && len(a.snapshots) > fewestSnapshots {
		a.remove(a.leastMissed(focus))
	}
}

func (a *album) remove(index int) {
	a.weight -= weightOf(a.snapshots[index])
	a.snapshots = slices.Delete(a.snapshots, index, index+1)
}

// leastMissed returns the index of the snapshot that would leave the smallest gap, for its distance from the focus.
// That is never the first or the last.
func (a *album) leastMissed(focus time.Duration) (index int) {
	least := math.Inf(1)
	for i := 1; i < len(a.snapshots)-1; i++ {
		gap := a.snapshots[i+1].At - a.snapshots[i-1].At
		distance := (focus - a.snapshots[i].At).Abs()
		if missed := gap.Seconds() / (distance.Seconds() + nearby.Seconds()); missed < least {
			least = missed
			index = i
		}
	}
	return index
}

// forgetAfter drops the snapshots that a change at an instant could make untrue.
func (a *album) forgetAfter(instant time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for last := len(a.snapshots) - 1; last >= 0 && a.snapshots[last].At > instant; last-- {
		a.remove(last)
	}
}

// upTo returns the snapshots up to an instant, oldest first. They must not be changed.
func (a *album) upTo(instant time.Duration) []*watch.Snapshot {
	a.mu.Lock()
	defer a.mu.Unlock()
	end, found := a.search(instant)
	if found {
		end++
	}
	return slices.Clone(a.snapshots[:end])
}
