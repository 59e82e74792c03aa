// Package agent watches and changes a JVM's pools from inside, through a small Java agent. The attach and set
// commands call [Load].
//
// The agent's source is in the folder java, and its jar is committed, so that building pooltop needs no JDK. The agent
// reports what the pools' fields hold, and refuses unsafe changes. This package names the pools, finds the orphans
// by comparing samples, and joins both to the threads and stacks of package hotspot's dumps.
package agent

//go:generate go run ./pack

import (
	"context"
	_ "embed"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/hotspot"
	"github.com/pooltop/pooltop/internal/attach/probe"
)

// Jar is the content of the agent's jar, which a JVM may also be given with -javaagent.
//
//go:embed pooltop-agent.jar
var Jar string

// A Probe is a probe.Probe and a watch.Controls. It is safe for concurrent use, with one Follow at a time.
//
// Its snapshots have exact limits and gauges. A worker that is both Interrupted and Orphaned has kept its interrupt
// flag over two samples of one task. A worker that is only Orphaned is suspected from the dumps, and its pool
// is then Suspected. Each change is published as a watch.Changed event, with the old value.
type Probe struct {
	jvm    *hotspot.Probe
	client *client
	// pools are those of the latest sample. They are read without mu, which is held while the JVM is asked.
	pools atomic.Pointer[[]sampledPool]
	// hasDumped is true once Follow has asked for a dump. Only Follow uses it.
	hasDumped bool

	mu    sync.Mutex
	namer namer
	// sink and joiner are nil unless Follow has reported a snapshot and is still running.
	sink   probe.Sink
	joiner *joiner
}

// Load reaches the agent in a JVM: the one that -javaagent has started, or else one that Load puts there through the
// attach socket. After an error, which says why, the JVM can still be watched with its own probe. Otherwise the
// Probe takes the JVM's dumps, and the caller must close the Probe before the JVM's.
func Load(ctx context.Context, jvm *hotspot.Probe) (*Probe, error) {
	client, err := connect(ctx, jvm)
	if err != nil {
		return nil, err
	}
	p := &Probe{jvm: jvm, client: client}
	if _, err := p.sample(ctx); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Close ends the agent's thread. What was changed stays changed.
func (p *Probe) Close() { p.client.close() }

// Follow implements probe.Probe. Even its first snapshot rests on two samples. If the agent ends, Follow goes on
// with dumps alone.
func (p *Probe) Follow(ctx context.Context, sink probe.Sink) error {
	err := p.follow(ctx, sink)
	if errors.Is(err, errEnded) {
		return p.jvm.Follow(ctx, probe.WithNotice(sink, "The agent has ended, so only the thread dumps are shown."))
	}
	return err
}

func (p *Probe) follow(ctx context.Context, sink probe.Sink) error {
	defer p.stopReporting()
	schedule := p.jvm.BeginWatch()
	joiner := newJoiner(schedule)
	if err := p.observe(ctx, sink, joiner); err != nil {
		return err
	}
	if err := probe.Sleep(ctx, minOrphanAge); err != nil {
		return err
	}
	return probe.Poll(ctx, func() (time.Duration, error) {
		// The sample comes first, so that a task which is seen again later is the one that the dump shows.
		if err := p.observe(ctx, sink, joiner); err != nil {
			return 0, err
		}
		var dumped *watch.Snapshot
		// An agent that is loaded during a rest would otherwise show no stacks until the rest had ended.
		if schedule.Remaining() == 0 || !p.hasDumped {
			p.hasDumped = true
			snapshot, err := schedule.Take(func() (watch.Snapshot, error) { return p.jvm.Dump(ctx, sink.Now) })
			if err != nil {
				return 0, schedule.Postpone(err)
			}
			dumped = &snapshot
		}
		p.report(sink, joiner, dumped)
		return schedule.Every(), nil
	})
}

// observe gives a joiner a new sample.
func (p *Probe) observe(ctx context.Context, sink probe.Sink, joiner *joiner) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	pools, err := p.sample(ctx)
	if err == nil {
		joiner.addSample(pools, sink.Now())
	}
	return err
}

// report delivers the latest sample, joined to a new dump or, if dumped is nil, to the dump before.
func (p *Probe) report(sink probe.Sink, joiner *joiner, dumped *watch.Snapshot) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if dumped != nil {
		joiner.addDump(*dumped)
	}
	p.sink = sink
	p.joiner = joiner
	sink.Report(joiner.snapshot())
}

func (p *Probe) stopReporting() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sink = nil
	p.joiner = nil
}

// sample asks the agent for its pools, and names them. The caller must hold mu, or have the only reference to p.
func (p *Probe) sample(ctx context.Context) ([]sampledPool, error) {
	var answer sample
	if err := p.client.ask(ctx, snapshotMessage, nil, &answer); err != nil {
		return nil, err
	}
	p.namer.name(answer.Pools)
	p.pools.Store(&answer.Pools)
	return answer.Pools, nil
}
