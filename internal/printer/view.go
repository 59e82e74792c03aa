package printer

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A View is what dump and attach print of another process. Its JSON is a promise.
type View struct {
	Source string `json:"source"`
	// Samples is how many dumps or readings it is from. It shows the last.
	Samples int `json:"samples,omitzero"`
	// Stale is true if the source has stopped answering since the last sample.
	Stale    bool            `json:"stale"`
	Pools    []PoolView      `json:"pools"`
	Threads  []WorkerView    `json:"threads"` // of no pool
	Commands []CommandView   `json:"commands"`
	Stacks   []StackView     `json:"stacks"`
	Findings []watch.Finding `json:"findings"`
	Notices  []string        `json:"notices"`
	// ofFiles is true if the samples are dumps that the user gave.
	ofFiles bool
}

// A PoolView has null for what is unknown, and -1 for a limit that is not set.
type PoolView struct {
	Name string         `json:"name"`
	Kind watch.PoolKind `json:"kind"`
	Gauges
	Suspected  bool             `json:"suspected"`
	Size       watch.Maybe[int] `json:"size"`
	Core       watch.Maybe[int] `json:"core"`
	Max        watch.Maybe[int] `json:"max"`
	QueueLimit watch.Maybe[int] `json:"queue_limit"`
	Workers    []WorkerView     `json:"workers"`
	History    []Reading        `json:"history,omitzero"`
}

// Gauges are a pool's at one moment.
type Gauges struct {
	Active  watch.Maybe[int] `json:"active"`
	Queued  watch.Maybe[int] `json:"queued"`
	Orphans watch.Maybe[int] `json:"orphans"`
}

// A Reading is of an earlier moment.
type Reading struct {
	AgoMillis int64 `json:"ago_ms"`
	Gauges
}

// A WorkerView is a thread.
type WorkerView struct {
	Name     string      `json:"name"`
	State    watch.State `json:"state"`
	Detail   string      `json:"detail"`
	Orphaned bool        `json:"orphaned"`
	// ForMillis is how long it has been in that state, at the least.
	ForMillis watch.Maybe[int64]   `json:"for_ms"`
	CPU       watch.Maybe[float32] `json:"cpu"`
	Place     watch.Frame          `json:"place"`
}

// A CommandView is a Hystrix command.
type CommandView struct {
	Name    string             `json:"name"`
	Pool    string             `json:"pool"`
	Running watch.Maybe[int]   `json:"running"`
	Breaker watch.BreakerState `json:"breaker"`
}

// A StackView is the threads that have one stack.
type StackView struct {
	State   watch.State   `json:"state"`
	Place   watch.Frame   `json:"place"`
	Threads []string      `json:"threads"`
	Frames  []watch.Frame `json:"frames"`
	// stayed is how long all of them have been there, at the least.
	stayed time.Duration
}

// NewView describes a snapshot that has its findings. Its pools' history is from past.
func NewView(s *watch.Snapshot, past []watch.Snapshot) *View {
	v := &View{
		Source: s.Name, Pools: []PoolView{}, Threads: workerViews(s, s.Callers), Commands: []CommandView{}, Stacks: []StackView{},
		Findings: s.Findings, Notices: strings.FieldsFunc(s.Notice, func(r rune) bool { return r == '\n' }),
		Stale: s.Stale, ofFiles: s.Clock == watch.DumpClock,
	}
	history := map[string][]Reading{}
	for i := range past {
		for j := range past[i].Pools {
			p := &past[i].Pools[j]
			history[p.Name] = append(history[p.Name], Reading{(s.At - past[i].At).Milliseconds(), gaugesOf(p)})
		}
	}
	for i := range s.Pools {
		p := &s.Pools[i]
		v.Pools = append(v.Pools, PoolView{
			Name: p.Name, Kind: p.Kind, Gauges: gaugesOf(p), Suspected: p.Suspected, Size: p.Size, Core: p.Core,
			Max: orNoLimit(p.Max), QueueLimit: orNoLimit(p.QueueLimit), Workers: workerViews(s, p.Workers), History: history[p.Name],
		})
	}
	for _, c := range s.Commands {
		v.Commands = append(v.Commands, CommandView{c.Name, c.Pool, c.Running, cmp.Or(c.Breaker, "unknown")})
	}
	for i, threads := range s.ByStack() {
		stack := StackView{Place: s.Stacks[i].Place, Frames: s.Stacks[i].Frames, stayed: math.MaxInt64}
		for _, t := range threads {
			stack.State, stack.Threads, stack.stayed = t.State, append(stack.Threads, t.Name), min(stack.stayed, s.At-t.Since)
		}
		v.Stacks = append(v.Stacks, stack)
	}
	return v
}

const noLimit = -1

func orNoLimit(limit watch.Maybe[int]) watch.Maybe[int] {
	if limit.Value == watch.Unbounded {
		limit.Value = noLimit
	}
	return limit
}

func gaugesOf(p *watch.Pool) Gauges { return Gauges{p.Active, p.Queued, p.Orphans} }

func workerViews(s *watch.Snapshot, threads []watch.Thread) []WorkerView {
	views := make([]WorkerView, len(threads))
	for i := range threads {
		t := &threads[i]
		views[i] = WorkerView{
			Name: t.Name, State: t.State, Detail: t.Detail, Orphaned: t.Orphaned.Known, CPU: t.CPU, Place: s.StackOf(t).Place,
			ForMillis: watch.Maybe[int64]{Value: (s.At - t.Since).Milliseconds(), Known: s.Has().History || t.Since < s.At},
		}
	}
	return views
}
