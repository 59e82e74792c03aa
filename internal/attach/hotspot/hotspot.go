// Package hotspot takes thread dumps from a running JVM, by HotSpot's attach protocol. The attach
// command calls [List] to find the JVMs, and [Open] for the [Probe] of one. Package agent
// calls [Probe.LoadAgent].
//
// The protocol begins with SIGQUIT, which kills any process that is not ready for it. So
// nothing is signalled that has not passed every check of checks_linux.go.
package hotspot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/procstat"
	"github.com/pooltop/pooltop/internal/threaddump"
	"github.com/pooltop/pooltop/internal/threaddump/jvmdump"
)

// maxMemoryForHeapSearch is the most memory that a JVM may have for its heap to be searched.
const maxMemoryForHeapSearch = 512 << 20

// A JVM is a process of this machine.
type JVM struct {
	PID  int    `json:"pid"`
	User string `json:"user"`
	// Program is the JVM's main class or jar. The rest of a command line may have passwords.
	Program string `json:"program"`
	// AgeMillis is how long the process has run.
	AgeMillis watch.Maybe[int64] `json:"age_ms"`
}

// A Probe samples one JVM. It is not safe for concurrent use.
type Probe struct {
	JVM
	process  *process
	meter    *procstat.Meter
	schedule *probe.Schedule
	tracker  threaddump.Tracker
	// streams is true if the JVM must be told not to stream its dumps.
	streams bool
}

// Open attaches to a JVM, or says why it is not safe to. Samples are at least every apart,
// and timeout is the Timeout of a threaddump.Tracker.
func Open(ctx context.Context, pid int, every, timeout time.Duration) (*Probe, error) {
	process, err := attach(ctx, pid)
	if err != nil {
		return nil, err
	}
	p := &Probe{
		JVM:      describe(pid),
		process:  process,
		meter:    procstat.NewMeter(pid),
		schedule: probe.NewSchedule(every),
		tracker:  threaddump.Tracker{Timeout: timeout},
	}
	if err := p.Ping(ctx); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Close lets go of the process.
func (p *Probe) Close() { p.process.close() }

// Follow implements probe.Probe.
func (p *Probe) Follow(ctx context.Context, sink probe.Sink) error {
	return p.BeginWatch().Follow(ctx, sink, p)
}

// BeginWatch forgets the earlier dumps, because the watch and its clock may be new. It returns
// the schedule that every call of Dump must keep to.
func (p *Probe) BeginWatch() *probe.Schedule {
	p.tracker.Reset()
	return p.schedule
}

// Ping implements probe.Dumper. The answer also tells how to ask for a dump.
func (p *Probe) Ping(ctx context.Context) error {
	answer, err := p.process.send(ctx, versionRequest)
	if err == nil {
		p.streams = answer.offersStreaming()
	}
	return err
}

// Dump implements probe.Dumper. It takes a second dump if threads queue for a lock whose owner the
// first does not name. Only a search of the heap finds the owner of a ReentrantLock, and on a large
// heap that would stop the JVM for seconds.
func (p *Probe) Dump(ctx context.Context, now func() time.Duration) (watch.Snapshot, error) {
	footprint := p.meter.Read()
	small := footprint.MemoryBytes.Known && footprint.MemoryBytes.Value <= maxMemoryForHeapSearch
	dump, err := p.threadDump(ctx, false)
	if err == nil && small && hasOwnerlessConvoy(dump) {
		dump, err = p.threadDump(ctx, true)
	}
	if err != nil {
		return watch.Snapshot{}, err
	}
	taken := now()
	p.process.namePeers(ctx, dump.Threads)
	snapshot := p.tracker.Add(dump, taken)
	snapshot.Footprint = footprint
	return snapshot, nil
}

func (p *Probe) threadDump(ctx context.Context, withOwners bool) (*threaddump.Dump, error) {
	command := request{command: "threaddump", buffered: p.streams}
	if withOwners {
		command.arguments[0] = "-l"
	}
	answer, err := p.process.send(ctx, command)
	if err != nil {
		return nil, err
	}
	if !answer.succeeded() {
		return nil, fmt.Errorf("it refused a thread dump, with status %.20q", answer.status)
	}
	dumps, err := jvmdump.ReadText(answer.output)
	if len(dumps) == 0 || dumps[0].CutAt > 0 {
		return nil, cmp.Or(err, errors.New("its answer is not a whole thread dump"))
	}
	for i := range dumps[0].Threads {
		if t := &dumps[0].Threads[i]; !t.CPU.Known { // JDK 8's dumps have no CPU times
			t.CPU = p.process.threadCPU(t.OSID)
		}
	}
	return &dumps[0], nil
}

// hasOwnerlessConvoy reports whether several threads wait for a lock that none is seen to hold.
func hasOwnerlessConvoy(dump *threaddump.Dump) bool {
	const minConvoy = 3
	waiters := map[string]int{}
	for _, thread := range dump.Threads {
		if thread.State == watch.Blocked {
			waiters[thread.BlockedOn]++
		}
	}
	for _, thread := range dump.Threads {
		for _, lock := range thread.HeldLocks {
			delete(waiters, lock)
		}
	}
	for _, count := range waiters {
		if count >= minConvoy {
			return true
		}
	}
	return false
}
