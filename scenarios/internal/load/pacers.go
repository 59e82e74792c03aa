package load

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/internal/base/scheduler"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// listed makes count requests at each of a list of times.
type listed struct {
	load  *Load
	index int
	made  int // requests so far at At[index]
	// after is the earliest instant that may still have arrivals.
	after time.Duration
}

func (p *listed) reconfigure(now time.Duration) {
	s := p.load.settings
	p.index, _ = slices.BinarySearch(s.At, max(now, s.From, p.after))
	if p.due() != p.after {
		p.made = 0
	}
}

func (p *listed) due() time.Duration {
	s := p.load.settings
	if p.index < len(s.At) && s.Count > 0 {
		return s.At[p.index]
	}
	return clock.Forever
}

func (p *listed) arrive() {
	due := p.due()
	p.after = due
	p.made++
	if p.made >= p.load.settings.Count {
		p.index++
		p.made = 0
		p.after = due + 1
	}
	p.load.request(due, nil)
}

// rated paces arrivals at a rate. It places them on an axis on which they are 1 apart, evenly or on
// average, and moves along that axis at the rate. Rounding errors therefore never add up, and a new
// rate stretches or squeezes the same arrivals rather than drawing others.
type rated struct {
	load *Load
	rate spec.Rate
	// rampStart is when the rate began to apply, and ramp is its course from the instant since on.
	rampStart time.Duration
	ramp      ramp
	// position is where the load was on the axis at the instant since, and next is where the next
	// arrival is.
	since          time.Duration
	position, next float64
	// nextDue is when the load reaches next.
	nextDue time.Duration
}

func (p *rated) reconfigure(now time.Duration) {
	s := p.load.settings
	started := p.rate.To.Per != 0
	switch {
	case !started && s.Arrivals == spec.Poisson:
		p.next = p.load.gaps.Gap()
	case started && now > p.since:
		p.position = min(p.next, p.position+p.ramp.arrivalsIn(now-p.since))
	}
	// A ramp starts with the load or, if it is set later, at that time. No other change starts it again.
	if s.Rate != p.rate || now <= max(p.rampStart, s.From) {
		p.rampStart = max(now, s.From)
	}
	p.rate = s.Rate
	p.since = max(now, s.From)
	p.ramp = rampAfter(p.rate, p.since-p.rampStart)
	p.updateDue()
}

func (p *rated) updateDue() { p.nextDue = scheduler.Later(p.since, p.ramp.timeFor(p.next-p.position)) }

func (p *rated) due() time.Duration { return p.nextDue }

func (p *rated) arrive() {
	p.load.request(p.due(), nil)
	if p.load.settings.Arrivals == spec.Even {
		p.next++
	} else {
		p.next += p.load.gaps.Gap()
	}
	p.updateDue()
}

// closedLoop paces the first request of each client. Each client then schedules its own requests.
type closedLoop struct {
	load    *Load
	clients int
	start   time.Duration
}

func (p *closedLoop) reconfigure(now time.Duration) { p.start = max(now, p.load.settings.From) }

func (p *closedLoop) due() time.Duration {
	if p.clients < p.load.settings.Clients {
		return p.start
	}
	return clock.Forever
}

func (p *closedLoop) arrive() {
	p.clients++
	c := &client{loop: p}
	c.timer = p.load.timer(c.nextRequest)
	p.load.request(p.start, c.think)
}

// A client waits for each answer, thinks, and then makes its next request.
type client struct {
	loop  *closedLoop
	timer scheduler.Timer
	due   time.Duration
}

func (c *client) think() {
	l := c.loop.load
	c.due = l.clock.After(&c.timer, l.thinkTimes.Time(l.settings.Think))
}

// nextRequest makes the client's next request, or retires the client if the load no longer wants it.
func (c *client) nextRequest() {
	p, l := c.loop, c.loop.load
	if l.pacer == p && p.clients <= l.settings.Clients && l.acceptsArrivalAt(c.due) {
		l.request(c.due, c.think)
		return
	}
	p.clients--
	p.reconfigure(c.due)
	l.schedule()
}
