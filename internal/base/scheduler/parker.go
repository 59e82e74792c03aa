package scheduler

import "sync/atomic"

// A Parker is a place where one thread at a time can park. The zero value is
// ready to use, and must not be copied afterwards.
type Parker struct {
	// state is nil, the thread parked here, or &unparked.
	state atomic.Pointer[parkedThread]
}

// A parkedThread is a parked thread, and knows how its own clock resumes it.
type parkedThread struct{ wake func() }

var unparked parkedThread

// Unpark resumes the thread parked on p. If there is none, the next Park
// returns at once, so a wake-up is never lost. It does not block.
func (p *Parker) Unpark() {
	if s := p.state.Swap(&unparked); s != nil && s != &unparked {
		s.wake()
	}
}

// enter parks s on p, and reports false if p has been unparked already.
func (p *Parker) enter(s *parkedThread) bool { return p.state.CompareAndSwap(nil, s) }

// leave clears p, and reports whether s left without having been woken.
func (p *Parker) leave(s *parkedThread) bool { return p.state.Swap(nil) == s }
