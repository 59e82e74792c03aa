package threaddump

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// leastCores is the use of the processor below which a running thread is mostly waiting.
const leastCores = 0.1

// A runningSpell is a series of dumps in each of which a thread was running inside one function of the
// application's. The zero value is no spell.
type runningSpell struct {
	// frames are the outer frames that the thread has had throughout, innermost first.
	frames []watch.Frame
	// since and firstCPU are of the spell's first dump, and lastAt and lastCPU of its latest.
	since, lastAt     time.Duration
	firstCPU, lastCPU time.Duration
}

// extend returns the spell after one more dump of its thread. That is a new spell if the thread has rested or
// moved on since the last dump.
func (s runningSpell) extend(thread *Thread, at time.Duration) runningSpell {
	if thread.State != watch.Running || !thread.CPU.Known {
		return runningSpell{}
	}
	cpu := thread.CPU.Value
	s.frames = sharedCallers(s.frames, thread.Stack.Frames)
	rested := float64(cpu-s.lastCPU) < leastCores*float64(at-s.lastAt)
	if rested || s.ownFrame(thread.Stack) == (watch.Frame{}) {
		s = runningSpell{frames: thread.Stack.Frames, since: at, firstCPU: cpu}
	}
	s.lastAt = at
	s.lastCPU = cpu
	return s
}

// sharedCallers returns the outer frames of now that are in the same functions as those of before.
func sharedCallers(before, now []watch.Frame) []watch.Frame {
	shared := 0
	for shared < min(len(before), len(now)) {
		if before[len(before)-1-shared].Function != now[len(now)-1-shared].Function {
			break
		}
		shared++
	}
	return now[len(now)-shared:]
}

// ownFrame returns the innermost of the spell's frames that is the application's, or zero. stack is the latest.
func (s runningSpell) ownFrame(stack *watch.Stack) watch.Frame {
	for _, index := range stack.Own {
		if index >= len(stack.Frames)-len(s.frames) {
			return stack.Frames[index]
		}
	}
	return watch.Frame{}
}

// burn describes a spell that has just been extended. A spell of one dump tells nothing, unless the thread has been
// on a processor for nearly all of the process's uptime.
func (s runningSpell) burn(thread *Thread, at, uptime time.Duration) watch.Burn {
	const leastUptime, nearlyAll = 10 * time.Second, 0.8
	frame := s.ownFrame(thread.Stack)
	switch {
	case frame == (watch.Frame{}):
		return watch.Burn{}
	case at > s.since:
		return watch.Burn{Frame: frame, For: at - s.since, Cores: float32(s.lastCPU-s.firstCPU) / float32(at-s.since)}
	case uptime >= leastUptime && float64(s.lastCPU) >= nearlyAll*float64(uptime):
		return watch.Burn{Frame: frame, For: uptime, Cores: float32(s.lastCPU) / float32(uptime)}
	default:
		return watch.Burn{}
	}
}
