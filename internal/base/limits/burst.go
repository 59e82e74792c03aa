package limits

import (
	"sync"
	"time"
)

// A Burst counts how often something happens at one instant. The zero value is
// ready to use, and is safe for concurrent use.
type Burst struct {
	mu      sync.Mutex
	instant time.Duration
	count   int
}

// Count counts one more event at the instant now, and returns limit if that is too many.
func (b *Burst) Count(limit Limit, now time.Duration) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if now != b.instant {
		b.instant = now
		b.count = 0
	}
	b.count++
	if b.count > limit.Max {
		return limit
	}
	return nil
}
