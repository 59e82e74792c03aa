package playback

import (
	"slices"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
)

// passedFindings holds the findings of instants between two frames, until a frame takes them.
// It is safe for concurrent use.
type passedFindings struct {
	mu sync.Mutex
	// samples have only At and Findings, and are in the order of time.
	samples []watch.Snapshot
}

func (p *passedFindings) add(s *watch.Snapshot) {
	sample := watch.Snapshot{At: s.At, Findings: withAdviceOf(nil, findings.Of(s))}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.samples = append(p.samples, sample)
}

// takeUpTo removes the samples up to an instant, and returns them.
func (p *passedFindings) takeUpTo(instant time.Duration) []watch.Snapshot {
	p.mu.Lock()
	defer p.mu.Unlock()
	count := slices.IndexFunc(p.samples, func(s watch.Snapshot) bool { return s.At > instant })
	if count < 0 {
		count = len(p.samples)
	}
	taken := p.samples[:count:count]
	p.samples = p.samples[count:]
	return taken
}
