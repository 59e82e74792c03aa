package backend

import (
	"sync"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/scheduler"
	"github.com/pooltop/pooltop/scenarios/internal/random"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// A model decides when and how each request is answered. It runs on the run's
// clock, so the built-in server behaves the same with a socket and without.
type model struct {
	clock                          scheduler.Scheduler
	latency, errors, hangs, bodies *random.Stream

	mu            sync.Mutex
	settings      *spec.Backend
	requests      int64
	serving, peak int
	waiting       []*exchange
	peakWaiting   int
	health        health
}

// An exchange is one request and its answer.
type exchange struct {
	model    *model
	timer    scheduler.Timer
	answered engine.Signal
	// written, if not nil, is closed when answered is raised. The HTTP handler waits on it.
	written chan struct{}
	answer  answer
}

type answer struct {
	failed bool
	body   string
}

func (m *model) current() *spec.Backend {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.settings
}

func (m *model) configure(settings *spec.Backend) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.settings = settings
	m.health.note(settings, m.clock.Now())
	m.serveWaiting()
}

// accept takes a request, which is served even if its client leaves.
func (m *model) accept(x *exchange) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.waiting) >= limits.Queued.Max {
		return limits.Queued
	}
	m.requests++
	x.model = m
	m.waiting = append(m.waiting, x)
	m.serveWaiting()
	m.peakWaiting = max(m.peakWaiting, len(m.waiting))
	return nil
}

// serveWaiting begins to serve as many waiting requests as there is capacity for. The lock must be
// held.
func (m *model) serveWaiting() {
	for len(m.waiting) > 0 && m.serving < m.settings.Capacity {
		x := m.waiting[0]
		m.waiting[0] = nil
		m.waiting = m.waiting[1:]
		m.addServing(+1)
		latency := m.latency.Time(m.settings.Latency)
		x.answer = answer{failed: m.errors.Happens(m.settings.Errors), body: m.bodies.UUID()}
		if !m.hangs.Happens(m.settings.Hangs) { // a request that hangs takes up capacity for good
			x.timer.Alarm = x
			m.clock.After(&x.timer, latency)
		}
	}
}

func (m *model) addServing(delta int) {
	m.serving += delta
	m.peak = max(m.peak, m.serving)
}

// Ring answers the request, whose latency is over.
func (x *exchange) Ring() {
	m := x.model
	m.mu.Lock()
	defer m.mu.Unlock()
	m.addServing(-1)
	m.serveWaiting()
	x.answered.Raise()
	if x.written != nil {
		close(x.written)
	}
}

// countExternal counts a request to the user's own server, until leave is called.
func (m *model) countExternal() (leave func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests++
	m.addServing(+1)
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.addServing(-1)
	}
}
