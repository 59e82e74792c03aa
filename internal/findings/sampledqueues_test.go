package findings_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
)

// sampledPool returns a full pool of two readers, as the agent sees it.
func sampledPool() watch.Pool {
	two := watch.Known(2)
	return watch.Pool{
		Name: "orders", Kind: watch.JDKKind,
		Core: two, Max: two, Ceiling: two, Size: two, Active: two, Orphans: watch.Known(0),
		Queued: watch.Known(50), QueueLimit: watch.Known(watch.Unbounded),
		Workers: []watch.Thread{
			{ThreadRef: watch.ThreadRef{ID: 1, Name: "orders-1"}, State: watch.Reading, Since: time.Minute},
			{ThreadRef: watch.ThreadRef{ID: 2, Name: "orders-2"}, State: watch.Reading, Since: time.Minute},
		},
	}
}

func TestTheAgentsFiguresGiveFindingsWithASettingToTry(t *testing.T) {
	grown := watch.Flow{Over: 5 * time.Second, Arrivals: 9, Completions: 1, FirstQueued: 10, MostQueued: 50}
	orphan := func(p *watch.Pool) {
		p.Orphans = watch.Known(1)
		p.Workers[0].Interrupted = true
		p.Workers[0].Orphaned = watch.Known(50 * time.Second)
	}
	tests := []struct {
		name   string
		change func(*watch.Pool)
		id     findings.ID
		want   string // a part of the finding's words and setting, or empty for no such finding
	}{
		{"an orphan", orphan, findings.Orphans, "1 of 2 orders workers is an orphan: interrupted, yet still reading."},
		{"orphans in two places", func(p *watch.Pool) {
			orphan(p)
			p.Orphans = watch.Known(2)
			p.Workers[1] = watch.Thread{State: watch.Running, Interrupted: true, Orphaned: watch.Known(time.Second)}
		}, findings.Orphans, "The oldest is running. The task does not heed its interrupt."},
		{"an orphan's replacement", orphan, findings.Orphans, "pools.orders.core=3"},
		{"a growing queue", func(p *watch.Pool) { p.Flow = grown }, findings.QueueGrowing,
			"from 10 to 50 in 5s, and has no limit. 9.0 tasks a second arrive, and 1.0 end. pools.orders.core=4"},
		{"a queue past its peak", func(p *watch.Pool) {
			p.Flow = grown
			p.Flow.MostQueued = 60
		}, findings.QueueGrowing, ""},
		{"a queue that drains", func(p *watch.Pool) {
			p.Flow = watch.Flow{Over: time.Second, Arrivals: 10, Completions: 30, FirstQueued: 70, MostQueued: 70}
		}, findings.Saturated, "The queue is draining: 30.0 tasks a second end, and 10.0 arrive."},
		{"a queue that wavers", func(p *watch.Pool) {
			p.Flow = grown
			p.Flow.FirstQueued = 48
		}, findings.QueueGrowing, ""},
		{"cancelled tasks", func(p *watch.Pool) { p.CancelledInQueue = watch.Known(30) },
			findings.QueueWaitExceedsTimeout, "30 of the 50 tasks in the queue of orders were cancelled"},
		{"a queue too long to count", func(p *watch.Pool) {
			p.CancelledInQueue = watch.Known(30)
			p.Queued = watch.Known(5000)
		}, findings.QueueWaitExceedsTimeout, "At least 30 of the 5000"},
		{"a max beyond reach", func(p *watch.Pool) { p.Max = watch.Known(40) },
			findings.MaxUnreachable, "pools.orders.core=40"},
		{"a full queue", func(p *watch.Pool) {
			p.QueueLimit = p.Queued
			p.WhenFull = "caller-runs"
		}, findings.Saturated, "policy is caller-runs. pools.orders.core=4"},
	}
	for _, test := range tests {
		pool := sampledPool()
		test.change(&pool)
		found := findings.Of(&watch.Snapshot{
			At:           time.Minute,
			Capabilities: &watch.Capabilities{Stacks: true, Settings: true},
			Pools:        []watch.Pool{pool},
		})
		got := ""
		if i := slices.IndexFunc(found, func(f watch.Finding) bool { return f.ID == test.id }); i >= 0 {
			got = found[i].Why + " " + found[i].Cause + " " + string(found[i].Setting) + "=" + found[i].Try
		}
		if !strings.Contains(got, test.want) || test.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
