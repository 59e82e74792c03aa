// Package optin watches a JVM by its dumps until the user asks for the agent, and through the agent from then on.
// Nothing enters the JVM until [Probe.LoadAgent] is called. The attach command makes the [Probe].
package optin

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
)

// An Agent watches and changes a JVM from inside, as an *agent.Probe does.
type Agent interface {
	probe.Probe
	watch.Controls
	Close()
}

var errNoAgent = errors.New("a JVM can be changed only through the agent, which is not loaded")

// A Probe is a probe.Probe and a watch.Controls. It is safe for concurrent use, with one Follow at a time.
type Probe struct {
	dumps probe.Probe
	load  func(context.Context) (Agent, error)

	// jvmInUse is held while the dumps are followed and while the agent is loaded, which must not overlap.
	jvmInUse sync.Mutex

	mu    sync.Mutex
	agent Agent
	// loadFailure is why the last load failed, or nil.
	loadFailure error
	// stopDumps ends the present spell of following the dumps, if there is one.
	stopDumps context.CancelFunc
	// loadEnded is closed when the load under way ends. It is nil between loads.
	loadEnded chan struct{}
}

// New returns a probe that follows dumps until load has given it an agent.
func New(dumps probe.Probe, load func(context.Context) (Agent, error)) *Probe {
	return &Probe{dumps: dumps, load: load, stopDumps: func() {}}
}

// HasAgent reports whether the agent has been loaded.
func (p *Probe) HasAgent() bool { return p.loadedAgent() != nil }

func (p *Probe) loadedAgent() Agent {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.agent
}

// LoadAgent loads the agent, unless it is loaded already. If that fails, the probe goes on with dumps, and each
// snapshot's notice says why.
func (p *Probe) LoadAgent(ctx context.Context) error {
	p.mu.Lock()
	switch {
	case p.agent != nil:
		p.mu.Unlock()
		return nil
	case p.loadEnded != nil:
		p.mu.Unlock()
		return errors.New("the agent is being loaded already")
	}
	p.loadEnded = make(chan struct{})
	p.stopDumps()
	p.mu.Unlock()

	p.jvmInUse.Lock()
	agent, err := p.load(ctx)
	p.jvmInUse.Unlock()

	p.mu.Lock()
	defer p.mu.Unlock()
	if err == nil {
		p.agent = agent
	}
	p.loadFailure = err
	close(p.loadEnded)
	p.loadEnded = nil
	return err
}

// Close waits for any load under way, and ends the agent. What was changed stays changed.
func (p *Probe) Close() {
	p.awaitLoad()
	if agent := p.loadedAgent(); agent != nil {
		agent.Close()
	}
}

func (p *Probe) awaitLoad() {
	p.mu.Lock()
	ended := p.loadEnded
	p.mu.Unlock()
	if ended != nil {
		<-ended
	}
}

// Follow implements probe.Probe.
func (p *Probe) Follow(ctx context.Context, sink probe.Sink) error {
	for ctx.Err() == nil {
		p.awaitLoad()
		if agent := p.loadedAgent(); agent != nil {
			return agent.Follow(ctx, sink)
		}
		if err := p.followDumps(ctx, sink); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// followDumps returns nil once a load has begun, or ctx is done.
func (p *Probe) followDumps(ctx context.Context, sink probe.Sink) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	p.jvmInUse.Lock()
	defer p.jvmInUse.Unlock()

	p.mu.Lock()
	p.stopDumps = stop
	superseded := p.agent != nil || p.loadEnded != nil
	failure := p.loadFailure
	p.mu.Unlock()
	if superseded {
		return nil
	}
	if failure != nil {
		sink = probe.WithNotice(sink, fmt.Sprintf("Only dumps are shown, because the agent did not load: %v.", failure))
	}
	if err := p.dumps.Follow(ctx, sink); ctx.Err() == nil {
		return err
	}
	return nil
}

// Settings implements watch.Controls. There are none without the agent.
func (p *Probe) Settings() []watch.Setting {
	if agent := p.loadedAgent(); agent != nil {
		return agent.Settings()
	}
	return nil
}

// Set implements watch.Controls.
func (p *Probe) Set(changes ...watch.Change) error {
	return p.withAgent(func(agent Agent) error { return agent.Set(changes...) })
}

// Do implements watch.Controls.
func (p *Probe) Do(action watch.Action) error {
	return p.withAgent(func(agent Agent) error { return agent.Do(action) })
}

// Cancel implements watch.Controls.
func (p *Probe) Cancel(call int64) error {
	return p.withAgent(func(agent Agent) error { return agent.Cancel(call) })
}

func (p *Probe) withAgent(change func(Agent) error) error {
	agent := p.loadedAgent()
	if agent == nil {
		return errNoAgent
	}
	return change(agent)
}
