package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A threadDetail follows one thread, or slot, for as long as it is there.
type threadDetail struct {
	watch.ThreadRef
	stack   []watch.Frame
	stackAt watch.Maybe[time.Duration]
}

func (m *model) showThread(t *watch.Thread) {
	d := &threadDetail{ThreadRef: t.ThreadRef}
	interrupt := try("i", "interrupt a worker", func(m *model) error {
		_, t := d.find(&m.snapshot)
		return m.interruptThread(t)
	})
	if _, readOnly := m.controls(); readOnly == nil {
		interrupt.hinted("i", "interrupt")
	}
	m.overlay = &reader{write: d.write, extra: []*action{interrupt, pauseKey, stepKey}}
}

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

// item adds a named line, unless there is nothing to say.
func item(p *page.Page, name string, style theme.Style, text string) {
	if text != "" {
		p.Text(canvas.Styled(theme.Dim, fmt.Sprintf("%-10s", name)), canvas.Styled(style, text))
	}
}

func (d *threadDetail) write(m *model, p *page.Page) {
	s := &m.snapshot
	p.Title(d.Name)
	owner, t := d.find(s)
	if t == nil {
		p.Paragraph(theme.Dim, "It has ended.")
		return
	}
	if !s.Has().Calls {
		writeSampled(p, m, owner, t)
		return
	}
	item(p, "State", theme.Strong, fmt.Sprintf("%s for %s", t.State, watch.Brief(s.At-t.Since)))
	if t.Orphaned.Known {
		item(p, "Orphaned", theme.Alert, fmt.Sprintf("Its caller left %s ago, and nobody will read its result.", watch.Brief(s.At-t.Orphaned.Value)))
	}
	item(p, "Tenant", theme.Plain, t.Tenant)
	if t.State != watch.Idle {
		item(p, "Holds", theme.Plain, strings.Join(holdings(s, owner, t), ", "))
		item(p, "Waits for", theme.Plain, waitOf(s, t))
		item(p, "Held by", theme.Plain, some(m.holdersFor(t)))
		item(p, "Interrupt", theme.Plain, hearing(t))
	}
	if c := m.timeline.Call(t.Call); c != nil {
		writeCall(p, c, s.At)
	}
	d.writeStack(m, p, owner)
}

// writeSampled claims no more than a dump shows.
func writeSampled(p *page.Page, m *model, owner string, t *watch.Thread) {
	s, lasted := &m.snapshot, ", for how long is unknown"
	if t.Since < s.At {
		lasted = " in the same place for at least " + watch.Brief(s.At-t.Since)
	}
	item(p, "State", theme.Strong, string(t.State)+lasted)
	if t.Orphaned.Known {
		item(p, "Suspected", theme.Alert, "Its read has outlasted the timeout, so its caller has probably left.")
	}
	item(p, "CPU", theme.Plain, orUnknown(t.CPU, func(cores float32) string { return fmt.Sprintf("%.1f%% of a core", 100*cores) }))
	if t.State != watch.Idle {
		item(p, "Holds", theme.Plain, strings.Join(holdings(s, owner, t), ", "))
		item(p, "Waits for", theme.Plain, t.Detail)
	}
	if t.State == watch.Blocked {
		item(p, "Held by", theme.Plain, cmp.Or(some(m.holdersFor(t)), "unknown"))
	}
	p.Title("Stack")
	writeFrames(p, s.StackOf(t))
}

func holdings(s *watch.Snapshot, owner string, t *watch.Thread) (held []string) {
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

func some(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func hearing(t *watch.Thread) string {
	switch {
	case t.Deaf && t.Interrupted:
		return "It has had one, and is deaf to it."
	case t.Deaf:
		return "It would be deaf to one."
	case t.Interrupted:
		return "It has had one."
	default:
		return ""
	}
}

// writeStack looks once a second, because that stops every goroutine for a moment.
func (d *threadDetail) writeStack(m *model, p *page.Page, owner string) {
	p.Title("Stack")
	stacker, hasStacks := m.playback.(Stacker)
	if !hasStacks || m.snapshot.Ending != nil {
		p.Paragraph(theme.Dim, "Only a run of this process, under way on the real clock, has real stacks.")
		return
	}
	if !d.stackAt.Known || m.snapshot.At >= d.stackAt.Value+time.Second {
		d.stack, d.stackAt = stacker.Stack(owner, d.Name), watch.Known(m.snapshot.At)
	}
	writeFrames(p, &watch.Stack{Frames: d.stack})
}

func (m *model) showProcess(call int64) {
	m.overlay = &reader{write: func(m *model, p *page.Page) {
		for _, each := range m.snapshot.Processes {
			if each.Call == call {
				p.Title(each.Name + " of " + each.User)
				item(p, "Status", processStyles[each.Status], string(each.Status))
				item(p, "Reason", theme.Plain, each.Reason)
				item(p, "Pool", theme.Plain, each.Pool)
				item(p, "Host", theme.Plain, each.Host)
			}
		}
		if c := m.timeline.Call(call); c != nil {
			writeCall(p, c, m.snapshot.At)
		}
	}}
}
