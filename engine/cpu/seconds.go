package cpu

import "time"

// exhaustedShare is the share of a second's core time from which more threads could get no more work done.
const exhaustedShare = 0.9

// seconds divides the time under a limit into whole seconds, and judges how busy each was.
type seconds struct {
	// into is how far the present second has got, and busy is that time weighted by the share of the cores in use.
	into, busy time.Duration
	// lastShare is that of the latest whole second. exhausted counts the seconds that reached exhaustedShare.
	lastShare float64
	exhausted int64
}

// pass lets time go by, in which that share of the cores is in use.
func (s *seconds) pass(elapsed time.Duration, share float64) {
	if toEnd := time.Second - s.into; elapsed >= toEnd {
		s.complete(1, (s.busy + time.Duration(float64(toEnd)*share)).Seconds())
		elapsed -= toEnd
		s.complete(int64(elapsed/time.Second), share)
		elapsed %= time.Second
		s.into = 0
		s.busy = 0
	}
	s.into += elapsed
	s.busy += time.Duration(float64(elapsed) * share)
}

func (s *seconds) complete(count int64, share float64) {
	if count == 0 {
		return
	}
	s.lastShare = share
	if share >= exhaustedShare {
		s.exhausted += count
	}
}
