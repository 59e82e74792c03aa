// Package detail writes the pages about one thread, one call and one stack.
package detail

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/view"
)

// A Thread is the page about one thread or slot. It is kept up to date for as long as the thread exists.
type Thread struct {
	watch.ThreadRef
	// ReadStack returns a thread's frames. It is nil for a source that has no real stacks.
	ReadStack func(pool, thread string) []watch.Frame

	stack   []watch.Frame
	stackAt watch.Maybe[time.Duration]
}

// Find returns the thread and the name of its pool, or nil if the thread has ended.
func (d *Thread) Find(s *watch.Snapshot) (owner string, _ *watch.Thread) {
	for i := range s.Pools {
		if j := slices.IndexFunc(s.Pools[i].Workers, func(t watch.Thread) bool { return t.ID == d.ID }); j >= 0 {
			return s.Pools[i].Name, &s.Pools[i].Workers[j]
		}
	}
	for owner, t := range s.Threads() {
		if t.ID == d.ID {
			return owner, t
		}
	}
	return "", nil
}

// Write describes the thread as it is now.
func (d *Thread) Write(state *view.State, p *page.Page) {
	s := &state.Snapshot
	owner, t := d.Find(s)
	if t == nil {
		p.Paragraph(theme.Dim, "The thread has ended.")
		return
	}
	if !s.Has().Calls {
		writeSampled(p, state, owner, t)
		return
	}
	p.Item("State", theme.Strong, fmt.Sprintf("%s for %s", t.State, watch.Brief(s.At-t.Since)))
	if t.Orphaned.Known {
		ago := watch.Brief(s.At - t.Orphaned.Value)
		p.Item("Orphaned", theme.Alert, fmt.Sprintf("Its caller left %s ago, and nobody will read its result.", ago))
	}
	p.Item("Tenant", theme.Plain, t.Tenant)
	if t.State != watch.Idle {
		p.Item("Holds", theme.Plain, strings.Join(heldBy(s, owner, t), ", "))
		p.Item("Waits for", theme.Plain, waitOf(s, t))
		p.Item("Held by", theme.Plain, text.ListSome(holdersFor(state, t)))
		p.Item("Interrupt", theme.Plain, interruptStatus(t))
	}
	if c := state.Timeline.Call(t.Call); c != nil {
		WriteCall(p, c, s.At)
	}
	d.writeStack(state, p, owner)
}

// writeSampled describes a thread that is known only from thread dumps.
func writeSampled(p *page.Page, state *view.State, owner string, t *watch.Thread) {
	s := &state.Snapshot
	lasted := ", for how long is unknown"
	if t.Since < s.At {
		lasted = " in the same place for at least " + watch.Brief(s.At-t.Since)
	}
	p.Item("State", theme.Strong, string(t.State)+lasted)
	if t.Unlisted > 0 {
		p.Item("Count", theme.Plain, fmt.Sprintf("It stands for %d goroutines with this stack.", 1+t.Unlisted))
	}
	switch {
	case t.Orphaned.Known && t.Interrupted:
		writeOrphanEvidence(p, s, t)
	case t.Orphaned.Known:
		p.Item("Suspected", theme.Alert, "Its read has outlasted the timeout, so its caller has probably left.")
	}
	cpu := text.OrUnknown(t.CPU, func(cores float32) string { return fmt.Sprintf("%.1f%% of a core", 100*cores) })
	p.Item("CPU", theme.Plain, cpu)
	if t.State != watch.Idle {
		p.Item("Holds", theme.Plain, strings.Join(heldBy(s, owner, t), ", "))
		p.Item("Waits for", theme.Plain, t.Detail)
	}
	if t.State == watch.Blocked {
		p.Item("Held by", theme.Plain, cmp.Or(text.ListSome(holdersFor(state, t)), "unknown"))
	}
	p.Title("Stack")
	WriteFrames(p, s.StackOf(t))
}

// writeOrphanEvidence says what the agent has seen of a worker that it counts as an orphan.
func writeOrphanEvidence(p *page.Page, s *watch.Snapshot, t *watch.Thread) {
	lasted := watch.Brief((s.At - t.Orphaned.Value).Round(100 * time.Millisecond))
	p.Item("Orphaned", theme.Alert, "It was interrupted, as cancel(true) does, and is still busy with the same task.")
	p.Item("Evidence", theme.Plain, "Its interrupt flag has been set in every sample for "+lasted+
		", and its count of completed tasks has not moved. A pool clears the flag before each new task.")
	p.Item("Not proof", theme.Dim, "A direct interrupt(), or a task that interrupts itself, looks the same.")
}

// heldBy lists what a thread holds: a place in its pool, borrowed slots, and locks.
func heldBy(s *watch.Snapshot, owner string, t *watch.Thread) (held []string) {
	if p := s.Pool(owner); p != nil && p.Kind != watch.BorrowKind {
		held = append(held, "a worker of "+owner)
	}
	for i := range s.Pools {
		for _, slot := range s.Pools[i].Workers {
			if s.Pools[i].Kind == watch.BorrowKind && slot.State != watch.Idle && slot.Detail == t.Name {
				held = append(held, "slot "+slot.Name)
			}
		}
	}
	for _, lock := range s.Locks {
		if slices.Contains(lock.Holders, t.ID) {
			held = append(held, lock.Name)
		}
	}
	return held
}

// waitOf says what a thread waits for, and for how much longer. It is empty if the thread does not wait.
func waitOf(s *watch.Snapshot, t *watch.Thread) string {
	what := t.Detail
	switch t.State {
	case watch.Reading:
		what = "a response from " + what
	case watch.Sleeping:
		what = "its sleep to end"
	case watch.Waiting, watch.Blocked:
	default:
		return ""
	}
	if !t.Deadline.Known {
		return what + ", with no time limit"
	}
	return fmt.Sprintf("%s, for at most %s more", what, watch.Brief(max(t.Deadline.Value-s.At, 0)))
}

// holdersFor names the threads that a thread's wait depends on.
func holdersFor(state *view.State, t *watch.Thread) (names []string) {
	s := &state.Snapshot
	if t.State != watch.Waiting && t.State != watch.Blocked {
		return nil
	}
	if i := slices.IndexFunc(s.Locks, func(lock watch.Resource) bool { return lock.Name == t.Detail }); i >= 0 {
		for _, other := range s.Threads() {
			if slices.Contains(s.Locks[i].Holders, other.ID) {
				names = append(names, other.Name)
			}
		}
		return names
	}
	call := state.Timeline.AwaitedBy(t.Name)
	if call == nil || s.Pool(call.Pool) == nil {
		return nil
	}
	if call.Started.Known {
		return []string{call.Worker.Name}
	}
	pool := s.Pool(call.Pool)
	for _, w := range pool.Workers {
		if pool.Kind == watch.BorrowKind {
			w.Name = w.Detail
		}
		names = append(names, w.Name)
	}
	return names
}

func interruptStatus(t *watch.Thread) string {
	switch {
	case t.Deaf && t.Interrupted:
		return "The thread has been interrupted, and is deaf to it."
	case t.Deaf:
		return "The thread would be deaf to an interrupt."
	case t.Interrupted:
		return "The thread has been interrupted."
	default:
		return ""
	}
}

// writeStack reads the stack at most once a second, because reading it stops every goroutine for a moment.
func (d *Thread) writeStack(state *view.State, p *page.Page, owner string) {
	p.Title("Stack")
	if d.ReadStack == nil || state.Snapshot.Ending != nil {
		p.Paragraph(theme.Dim, "Only a run of this process, under way on the real clock, has real stacks.")
		return
	}
	if !d.stackAt.Known || state.Snapshot.At >= d.stackAt.Value+time.Second {
		d.stack = d.ReadStack(owner, d.Name)
		d.stackAt = watch.Known(state.Snapshot.At)
	}
	WriteFrames(p, &watch.Stack{Frames: d.stack})
}
