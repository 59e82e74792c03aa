package cpu

import (
	"container/heap"
	"math"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
)

// A burst is one thread's work under a limit.
type burst struct {
	// goal is the progress at which the work is done. sequence orders the bursts that have the same goal.
	goal     float64
	sequence uint64
	user     *user
	ended    core.Waiter
}

// sharing is the arithmetic of processor sharing. Every burst moves at the same speed, so one number measures the
// progress of them all, and a change of speed costs the same however many there are.
type sharing struct {
	bursts
	// progress is the core time, in nanoseconds, that each burst would have had since the cores were last idle.
	progress     float64
	lastSequence uint64
}

// speed returns the share of a core that each of some threads gets.
func speed(cores float64, threads int) float64 { return min(1, cores/float64(threads)) }

func (s *sharing) add(work time.Duration) *burst {
	if s.Len() == 0 {
		s.progress = 0 // which keeps rounding errors from adding up
	}
	s.lastSequence++
	b := &burst{goal: s.progress + float64(work), sequence: s.lastSequence}
	heap.Push(&s.bursts, b)
	return b
}

// pass lets time go by.
func (s *sharing) pass(elapsed time.Duration, cores float64) {
	s.progress += float64(float64(elapsed) * speed(cores, s.Len())) // the conversion keeps arm64 from fusing
}

// untilFirstEnds returns the time to the end of the first burst if nothing changes, or Forever.
func (s *sharing) untilFirstEnds(cores float64) time.Duration {
	if s.Len() == 0 {
		return clock.Forever
	}
	nanoseconds := math.Round((s.bursts[0].goal - s.progress) / speed(cores, s.Len()))
	if nanoseconds >= float64(clock.Forever) {
		return clock.Forever
	}
	return time.Duration(max(nanoseconds, 0))
}

func (s *sharing) removeFirst() *burst { return heap.Pop(&s.bursts).(*burst) }

// bursts is a heap, with the first burst to end at the front.
type bursts []*burst

func (h *bursts) Len() int      { return len(*h) }
func (h *bursts) Swap(i, j int) { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *bursts) Push(x any)    { *h = append(*h, x.(*burst)) }

func (h *bursts) Less(i, j int) bool {
	a, b := (*h)[i], (*h)[j]
	return a.goal < b.goal || a.goal == b.goal && a.sequence < b.sequence
}

func (h *bursts) Pop() any {
	last := len(*h) - 1
	b := (*h)[last]
	(*h)[last] = nil
	*h = (*h)[:last]
	return b
}
