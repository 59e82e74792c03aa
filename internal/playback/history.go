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
	// maxHistoryWeight bounds a history's threads and pools, and so keeps it to some megabytes.
	maxHistoryWeight = 20_000
	// fewestSnapshots are kept of a crowd, whatever they weigh.
	fewestSnapshots = 8
	// nearby is how far from its focus a history stays about as dense as at the focus itself.
	nearby = 5 * time.Second
)

// A history has snapshots of the whole of a run, which lie further apart the further they are from where the user is.
// A run that is rewound repeats itself exactly, so it takes the history over. It is safe for concurrent use.
type history struct {
	mu        sync.Mutex
	snapshots []*watch.Snapshot // in the order of time
	weight    int
}

func weightOf(s *watch.Snapshot) int { return tui.SnapshotWeight(s) + len(s.Processes) }

// search returns the index of the snapshot of an instant, or else the index that it would have.
func (h *history) search(instant time.Duration) (index int, found bool) {
	return slices.BinarySearchFunc(h.snapshots, instant, func(s *watch.Snapshot, at time.Duration) int {
		return cmp.Compare(s.At, at)
	})
}

// add keeps a snapshot, in place of any other of its instant. focus is where the user is, or is going.
func (h *history) add(s watch.Snapshot, focus time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	i, found := h.search(s.At)
	if found {
		h.remove(i)
	}
	h.snapshots = slices.Insert(h.snapshots, i, &s)
	h.weight += weightOf(&s)
	for h.weight > maxHistoryWeight && len(h.snapshots) > fewestSnapshots {
		h.remove(h.leastMissed(focus))
	}
}

func (h *history) remove(index int) {
	h.weight -= weightOf(h.snapshots[index])
	h.snapshots = slices.Delete(h.snapshots, index, index+1)
}

// leastMissed returns the index of the snapshot that would leave the smallest gap, for its distance from the focus.
// That is never the first or the last.
func (h *history) leastMissed(focus time.Duration) (index int) {
	least := math.Inf(1)
	for i := 1; i < len(h.snapshots)-1; i++ {
		gap := h.snapshots[i+1].At - h.snapshots[i-1].At
		distance := (focus - h.snapshots[i].At).Abs()
		if missed := gap.Seconds() / (distance.Seconds() + nearby.Seconds()); missed < least {
			least = missed
			index = i
		}
	}
	return index
}

// forgetAfter drops the snapshots that a change at an instant could make untrue.
func (h *history) forgetAfter(instant time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for last := len(h.snapshots) - 1; last >= 0 && h.snapshots[last].At > instant; last-- {
		h.remove(last)
	}
}

// goesBeyond reports whether there is a snapshot after an instant.
func (h *history) goesBeyond(instant time.Duration) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.snapshots) > 0 && h.snapshots[len(h.snapshots)-1].At > instant
}

// upTo returns the snapshots up to an instant, oldest first. They must not be changed.
func (h *history) upTo(instant time.Duration) []*watch.Snapshot {
	h.mu.Lock()
	defer h.mu.Unlock()
	end, found := h.search(instant)
	if found {
		end++
	}
	return slices.Clone(h.snapshots[:end])
}
