package load

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/internal/base/scheduler"
	"github.com/pooltop/pooltop/internal/base/setting"
	"github.com/pooltop/pooltop/scenarios/internal/random"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// listed makes count requests at each of a list of times.
type listed struct {
	load  *Load
	index int
	made  int // at that time
	// after is the earliest instant that may still have arrivals.
	after time.Duration
}

func (p *listed) follow(now time.Duration) {
	s := p.load.settings
	p.index, _ = slices.BinarySearch(s.At, max(now, s.From, p.after))
	if p.due() != p.after {
		p.made = 0
	}
}

func (p *listed) due() time.Duration {
	if s := p.load.settings; p.index < len(s.At) && s.Count > 0 {
		return s.At[p.index]
	}
	return clock.Forever
}

func (p *listed) arrive() {
	due := p.due()
	p.after = due
	if p.made++; p.made >= p.load.settings.Count {
		p.index, p.made, p.after = p.index+1, 0, due+1
	}
	p.load.request(due, nil)
}

// rated places arrivals on a line on which they are 1 apart, evenly or on average,
// and travels along it at the rate. Rounding therefore never adds up, and a new
// rate stretches or squeezes the same arrivals rather than drawing others.
type rated struct {
	load *Load
	rate setting.Frequency
	// At the instant since, the load had come to travelled.
	since           time.Duration
	travelled, next float64
}

func (p *rated) follow(now time.Duration) {
	s := p.load.settings
	switch {
	case p.rate.Per == 0 && s.Arrivals == spec.Poisson:
		p.next = p.load.gaps.Gap()
	case p.rate.Per != 0 && now > p.since:
		p.travelled = min(p.next, p.travelled+float64(now-p.since)*p.rate.Count/float64(p.rate.Per))
	}
	p.rate, p.since = s.Rate, max(now, s.From)
}

func (p *rated) due() time.Duration {
	if p.rate.Count == 0 {
		return clock.Forever
	}
	return scheduler.Later(p.since, random.Duration((p.next-p.travelled)*float64(p.rate.Per)/p.rate.Count))
}

func (p *rated) arrive() {
	p.load.request(p.due(), nil)
	if p.load.settings.Arrivals == spec.Even {
		p.next++
	} else {
		p.next += p.load.gaps.Gap()
	}
}

// closedLoop starts clients. From then on each one sets its own arrivals.
type closedLoop struct {
	load    *Load
	clients int
	start   time.Duration
}

func (p *closedLoop) follow(now time.Duration) { p.start = max(now, p.load.settings.From) }

func (p *closedLoop) due() time.Duration {
	if p.clients < p.load.settings.Clients {
		return p.start
	}
	return clock.Forever
}

func (p *closedLoop) arrive() {
	p.clients++
	c := &client{loop: p}
	c.timer = p.load.timer(c.ask)
	p.load.request(p.start, c.think)
}

type client struct {
	loop  *closedLoop
	timer scheduler.Timer
	due   time.Duration
}

func (c *client) think() {
	l := c.loop.load
	c.due = l.clock.After(&c.timer, l.thought.Time(l.settings.Think))
}

func (c *client) ask() {
	p, l := c.loop, c.loop.load
	if l.pacer == p && p.clients <= l.settings.Clients && l.open(c.due) {
		l.request(c.due, c.think)
		return
	}
	p.clients--
	p.follow(c.due)
	l.schedule()
}
