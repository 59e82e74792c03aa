package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A threadDetail is the page about one thread or slot. It is kept up to date for as long as the thread exists.
type threadDetail struct {
	watch.ThreadRef
	stack   []watch.Frame
	stackAt watch.Maybe[time.Duration]
}

func (m *model) showThread(t *watch.Thread) {
	d := &threadDetail{ThreadRef: t.ThreadRef}
	interrupt := bindChecked("i", "interrupt a worker", func(m *model) error {
		_, t := d.find(&m.snapshot)
		return m.interruptThread(t)
	})
	if _, readOnly := m.controls(); readOnly == nil {
		interrupt.withHint("i", "interrupt")
	}
	m.overlay = &pager{write: d.write, extra: []*action{interrupt, pauseKey, stepKey}}
}

// find returns the thread and the name of its pool, or nil if the thread has ended.
func (d *threadDetail) find(s *watch.Snapshot) (owner string, _ *watch.Thread) {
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

func (d *threadDetail) write(m *model, p *page.Page) {
	s := &m.snapshot
	p.Title(d.Name)
	owner, t := d.find(s)
	if t == nil {
		p.Paragraph(theme.Dim, "The thread has ended.")
		return
	}
	if !s.Has().Calls {
		writeSampled(p, m, owner, t)
		return
	}
	item(p, "State", theme.Strong, fmt.Sprintf("%s for %s", t.State, watch.Brief(s.At-t.Since)))
	if t.Orphaned.Known {
		ago := watch.Brief(s.At - t.Orphaned.Value)
		item(p, "Orphaned", theme.Alert, fmt.Sprintf("Its caller left %s ago, and nobody will read its result.", ago))
	}
	item(p, "Tenant", theme.Plain, t.Tenant)
	if t.State != watch.Idle {
		item(p, "Holds", theme.Plain, strings.Join(heldBy(s, owner, t), ", "))
		item(p, "Waits for", theme.Plain, waitOf(s, t))
		item(p, "Held by", theme.Plain, listSome(m.holdersFor(t)))
		item(p, "Interrupt", theme.Plain, interruptStatus(t))
	}
	if c := m.timeline.Call(t.Call); c != nil {
		writeCall(p, c, s.At)
	}
	d.writeStack(m, p, owner)
}

// writeSampled describes a thread that is known only from thread dumps.
func writeSampled(p *page.Page, m *model, owner string, t *watch.Thread) {
	s := &m.snapshot
	lasted := ", for how long is unknown"
	if t.Since < s.At {
		lasted = " in the same place for at least " + watch.Brief(s.At-t.Since)
	}
	item(p, "State", theme.Strong, string(t.State)+lasted)
	if t.Orphaned.Known {
		item(p, "Suspected", theme.Alert, "Its read has outlasted the timeout, so its caller has probably left.")
	}
	cpu := orUnknown(t.CPU, func(cores float32) string { return fmt.Sprintf("%.1f%% of a core", 100*cores) })
	item(p, "CPU", theme.Plain, cpu)
	if t.State != watch.Idle {
		item(p, "Holds", theme.Plain, strings.Join(heldBy(s, owner, t), ", "))
		item(p, "Waits for", theme.Plain, t.Detail)
	}
	if t.State == watch.Blocked {
		item(p, "Held by", theme.Plain, cmp.Or(listSome(m.holdersFor(t)), "unknown"))
	}
	p.Title("Stack")
	writeFrames(p, s.StackOf(t))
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
func (m *model) holdersFor(t *watch.Thread) (names []string) {
	s := &m.snapshot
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
	call := m.timeline.AwaitedBy(t.Name)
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
func (d *threadDetail) writeStack(m *model, p *page.Page, owner string) {
	p.Title("Stack")
	stacker, hasStacks := m.playback.(Stacker)
	if !hasStacks || m.snapshot.Ending != nil {
		p.Paragraph(theme.Dim, "Only a run of this process, under way on the real clock, has real stacks.")
		return
	}
	if !d.stackAt.Known || m.snapshot.At >= d.stackAt.Value+time.Second {
		d.stack = stacker.Stack(owner, d.Name)
		d.stackAt = watch.Known(m.snapshot.At)
	}
	writeFrames(p, &watch.Stack{Frames: d.stack})
}
