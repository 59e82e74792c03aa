// Package hotspot takes thread dumps from a running JVM, by HotSpot's attach protocol.
//
// The protocol begins with SIGQUIT, which kills any process that is not ready for it. So
// nothing is signalled that has not passed every check of checks_linux.go.
package hotspot

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/jvmdump"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/attach/threads"
	"github.com/pooltop/pooltop/internal/procstat"
)

// smallProcess is the most memory that a JVM may have for its heap to be searched.
const smallProcess = 512 << 20

// A JVM is a process of this machine.
type JVM struct {
	PID  int    `json:"pid"`
	User string `json:"user"`
	// Program is its main class or jar. The rest of a command line may have passwords.
	Program string `json:"program"`
}

// A Probe samples one JVM. It is not safe for concurrent use.
type Probe struct {
	JVM
	process        *process
	every, timeout time.Duration
	meter          *procstat.Meter
	next           time.Time
}

// Open attaches to a JVM, or says why it is not safe to. Samples are at least every apart,
// and timeout is that of a threads.Tracker.
func Open(ctx context.Context, pid int, every, timeout time.Duration) (*Probe, error) {
	process, err := attach(ctx, pid)
	if err != nil {
		return nil, err
	}
	return &Probe{JVM: describe(pid), process: process, every: every, timeout: timeout, meter: procstat.NewMeter(pid)}, nil
}

// Close lets go of the process.
func (p *Probe) Close() { p.process.close() }

// Follow implements probe.Probe.
func (p *Probe) Follow(ctx context.Context, sink probe.Sink) error {
	tracker := threads.Tracker{Timeout: p.timeout}
	for {
		if err := probe.Sleep(ctx, time.Until(p.next)); err != nil {
			return err
		}
		s, err := p.Sample(ctx, &tracker, sink.Now)
		if err != nil {
			return err
		}
		sink.See(s)
	}
}

// Sample takes one dump or, to learn who holds a convoy up, two. Only a search of the heap
// finds the owner of a ReentrantLock, and on a large heap that would stop the JVM for seconds.
func (p *Probe) Sample(ctx context.Context, tracker *threads.Tracker, now func() time.Duration) (watch.Snapshot, error) {
	footprint, began := p.meter.Read(), time.Now()
	defer func() { p.next = time.Now().Add(max(p.every, probe.Rest(time.Since(began)))) }()
	small := footprint.MemoryBytes.Known && footprint.MemoryBytes.Value <= smallProcess
	d, err := p.dump(ctx, false)
	if err == nil && small && hasOwnerlessConvoy(d) {
		d, err = p.dump(ctx, true)
	}
	if err != nil {
		return watch.Snapshot{}, err
	}
	s := tracker.Add(d, now())
	s.Footprint = footprint
	return s, nil
}

func (p *Probe) dump(ctx context.Context, withOwners bool) (*threads.Dump, error) {
	option := ""
	if withOwners {
		option = "-l"
	}
	text, err := p.process.ask(ctx, "threaddump", option)
	if err != nil {
		return nil, err
	}
	dumps, err := jvmdump.ReadText(text)
	if len(dumps) == 0 || dumps[0].CutAt > 0 {
		return nil, cmp.Or(err, errors.New("its answer is not a whole thread dump"))
	}
	for i := range dumps[0].Threads {
		if t := &dumps[0].Threads[i]; !t.CPU.Known { // as on JDK 8
			t.CPU = p.process.cpuOf(t.OSID)
		}
	}
	return &dumps[0], nil
}

// hasOwnerlessConvoy reports whether several threads wait for a lock that none is seen to hold.
func hasOwnerlessConvoy(d *threads.Dump) bool {
	const convoy = 3
	waiters := map[string]int{}
	for _, t := range d.Threads {
		if t.State == watch.Blocked {
			waiters[t.Detail]++
		}
	}
	for _, t := range d.Threads {
		for _, lock := range t.Holds {
			delete(waiters, lock)
		}
	}
	return slices.ContainsFunc(d.Threads, func(t threads.Thread) bool { return waiters[t.Detail] >= convoy })
}
