package printer

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A View is what dump and attach print of another process. Scripts rely on its JSON keys.
type View struct {
	Source string `json:"source"`
	// Samples is how many dumps or readings were taken. The view shows the last.
	Samples int `json:"samples,omitzero"`
	// Stale is true if the source has stopped answering since the last sample.
	Stale    bool            `json:"stale"`
	Pools    []PoolView      `json:"pools"`
	Threads  []WorkerView    `json:"threads"` // of no pool
	Commands []CommandView   `json:"commands"`
	Stacks   []StackView     `json:"stacks"`
	Findings []watch.Finding `json:"findings"`
	// Doubts has what the samples are too few, or tell too little, to judge.
	Doubts  []watch.Doubt `json:"doubts"`
	Notices []string      `json:"notices"`
	// fromFiles is true if the samples are dumps or log lines that the user gave. Only a dump hasStacks.
	fromFiles, hasStacks bool
	// blindSpot is a sentence on what the source cannot show, if there is any such thing.
	blindSpot string
}

// A PoolView has null for what is unknown, and -1 for a limit that is not set.
type PoolView struct {
	Name string         `json:"name"`
	Kind watch.PoolKind `json:"kind"`
	Gauges
	Stuck      watch.Maybe[int] `json:"stuck"`
	Suspected  bool             `json:"suspected"`
	Size       watch.Maybe[int] `json:"size"`
	Core       watch.Maybe[int] `json:"core"`
	Max        watch.Maybe[int] `json:"max"`
	Ceiling    watch.Maybe[int] `json:"ceiling"`
	QueueLimit watch.Maybe[int] `json:"queue_limit"`
	Scheduled  watch.Maybe[int] `json:"scheduled"`
	WhenFull   string           `json:"when_full,omitzero"`

	CancelledInQueue watch.Maybe[int] `json:"cancelled_in_queue"`
	// CancelledIsLowerBound is true if the queue is too long for all its tasks to have been looked at.
	CancelledIsLowerBound bool `json:"cancelled_is_lower_bound"`

	Completed          watch.Maybe[int64]   `json:"completed"`
	CompletedPerSecond watch.Maybe[float64] `json:"completed_per_s"`
	Workers            []WorkerView         `json:"workers"`
	History            []Reading            `json:"history,omitzero"`
}

// Gauges are a pool's counts at one moment.
type Gauges struct {
	Active  watch.Maybe[int] `json:"active"`
	Queued  watch.Maybe[int] `json:"queued"`
	Orphans watch.Maybe[int] `json:"orphans"`
}

// A Reading is a pool's gauges at an earlier moment.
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
	// Interrupted is true if the thread is known to have its interrupt flag set.
	Interrupted bool `json:"interrupted"`
	// ForMillis is a lower bound on how long the thread has been in that state.
	ForMillis watch.Maybe[int64]   `json:"for_ms"`
	CPU       watch.Maybe[float32] `json:"cpu"`
	Place     watch.Frame          `json:"place"`
	// unlisted is as in watch.Traits.
	unlisted int
}

// A CommandView is a Hystrix command, or Resilience4j's guards of one name.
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
	// minStay is how long all the threads have been there, at the least.
	minStay time.Duration
	// unlisted is how many more goroutines have the stack than Threads names.
	unlisted int
}

// NewView describes a snapshot, which findings.Judge must have judged. The pools' history comes from past.
func NewView(s *watch.Snapshot, past []watch.Snapshot) *View {
	return &View{
		Source:    s.Name,
		Stale:     s.Stale,
		Pools:     poolViews(s, past),
		Threads:   workerViews(s, s.Callers),
		Commands:  commandViews(s.Commands),
		Stacks:    stackViews(s),
		Findings:  s.Findings,
		Doubts:    append([]watch.Doubt{}, s.Doubts...),
		Notices:   strings.FieldsFunc(s.Notice, func(r rune) bool { return r == '\n' }),
		fromFiles: s.Clock == watch.DumpClock,
		hasStacks: s.Has().Stacks,
		blindSpot: blindSpotOf(s.Has()),
	}
}

func blindSpotOf(has watch.Capabilities) string {
	switch {
	case has.Calls:
		return ""
	case has.Stacks:
		return "Stacks do not show failures, or what happens between samples."
	default:
		return "These figures do not show what the workers do."
	}
}

func poolViews(s *watch.Snapshot, past []watch.Snapshot) []PoolView {
	history := map[string][]Reading{}
	for i := range past {
		ago := s.At - past[i].At
		for j := range past[i].Pools {
			p := &past[i].Pools[j]
			history[p.Name] = append(history[p.Name], Reading{ago.Milliseconds(), gaugesOf(p)})
		}
	}
	views := make([]PoolView, len(s.Pools))
	for i := range s.Pools {
		p := &s.Pools[i]
		views[i] = PoolView{
			Name:                  p.Name,
			Kind:                  p.Kind,
			Gauges:                gaugesOf(p),
			Stuck:                 p.Stuck,
			Suspected:             p.Suspected,
			Size:                  p.Size,
			Core:                  p.Core,
			Max:                   orNoLimit(p.Max),
			Ceiling:               orNoLimit(p.Ceiling),
			QueueLimit:            orNoLimit(p.QueueLimit),
			Scheduled:             p.Scheduled,
			WhenFull:              p.WhenFull,
			CancelledInQueue:      p.CancelledInQueue,
			CancelledIsLowerBound: p.CancelledInQueue.Known && p.Queued.Value > watch.MostInspected,
			Completed:             p.Completed,
			CompletedPerSecond:    p.Flow.CompletionRate(),
			Workers:               workerViews(s, p.Workers),
			History:               history[p.Name],
		}
	}
	return views
}

func commandViews(commands []watch.Command) []CommandView {
	views := make([]CommandView, len(commands))
	for i, c := range commands {
		views[i] = CommandView{Name: c.Name, Pool: c.Pool, Running: c.Running, Breaker: cmp.Or(c.Breaker, "unknown")}
	}
	return views
}

func stackViews(s *watch.Snapshot) []StackView {
	views := []StackView{} // not nil, so that the JSON has a list
	for i, threads := range s.ByStack() {
		view := StackView{Place: s.Stacks[i].Place, Frames: s.Stacks[i].Frames, minStay: math.MaxInt64}
		for _, t := range threads {
			view.State = t.State
			view.Threads = append(view.Threads, t.Name)
			view.unlisted += t.Unlisted
			view.minStay = min(view.minStay, s.At-t.Since)
		}
		views = append(views, view)
	}
	return views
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
		// Without a history, the time in a state is known only if an earlier sample had the same state.
		timeKnown := s.Has().History || t.Since < s.At
		views[i] = WorkerView{
			Name:        t.Name,
			State:       t.State,
			Detail:      t.Detail,
			Orphaned:    t.Orphaned.Known,
			Interrupted: t.Interrupted,
			ForMillis:   watch.Maybe[int64]{Value: (s.At - t.Since).Milliseconds(), Known: timeKnown},
			CPU:         t.CPU,
			Place:       s.StackOf(t).Place,
			unlisted:    t.Unlisted,
		}
	}
	return views
}
