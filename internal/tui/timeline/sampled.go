package timeline

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/chart"
	"github.com/pooltop/pooltop/internal/tui/mark"
	"github.com/pooltop/pooltop/internal/tui/series"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A sampled thread that is busy changes its mark once it has been in one place for these times.
const (
	lingersAfter = 2 * time.Second
	stuckAfter   = 10 * time.Second
)

// addSighting begins a state span, which lasts until the thread's next sighting.
func (t *threadHistory) addSighting(e *watch.Event) {
	seen := watch.Thread{State: e.Sighting.State, Orphaned: watch.Maybe[time.Duration]{Known: e.Sighting.Orphans > 0}}
	next := stateSpan{from: e.At - e.Took, to: watch.Unbounded, mark: markOf(&seen)}
	next.mark = shade(next.mark, t.workCount)
	t.workCount++
	if last := len(t.stateSpans) - 1; last >= 0 {
		t.stateSpans[last].to = next.from
	}
	t.stateSpans = appendToLane(t.stateSpans, next)
}

// markSightings marks a sampled thread's states, each by how long the thread had been in it.
func (l *lane) markSightings(history threadHistory) {
	for _, s := range slices.Backward(history.stateSpans) {
		if s.to < l.start() {
			return
		}
		end := watch.Maybe[time.Duration]{Value: s.to, Known: s.to <= l.now}
		l.span(s.from, end, s.mark)
		if s.mark == mark.Idle {
			continue
		}
		lasted := l.orNow(end) - s.from
		if lasted > lingersAfter {
			l.span(s.from+lingersAfter, end, mark.Lingering)
		}
		if lasted > stuckAfter {
			l.span(s.from+stuckAfter, end, mark.Stuck)
		}
	}
}

// sampledLabel adapts a thread's label to a source without calls: it shows CPU in place of the call, and the code
// that the thread is in.
func sampledLabel(l label, t *watch.Thread, s *watch.Snapshot) label {
	if t.Orphaned.Known && !t.Interrupted { // the agent's orphans have been seen interrupted
		l.state.Text = "SUSPECT"
	}
	if t.Since < s.At {
		l.age.Text = "≥" + tenths((s.At - t.Since).Truncate(100*time.Millisecond))
	} else {
		l.age = dim("?")
	}
	l.call = dim("   ?")
	if t.CPU.Known {
		l.call = dim(fmt.Sprintf("%3.0f%%", 100*t.CPU.Value))
	}
	l.doing = canvas.Span{}
	if t.State != watch.Idle {
		l.doing = dim(strings.Trim(s.StackOf(t).Brief()+", "+doingOf(t), ", "))
	}
	return l
}

// sampledHeading labels a pool with its busy and queued counts, since its workers may be unknown.
func sampledHeading(p *watch.Pool) label {
	l := label{name: canvas.Styled(theme.Strong, p.Name), state: dim(p.Active.String() + " busy")}
	if p.Queued.Value > 0 {
		l.age = canvas.Styled(theme.Queue, fmt.Sprint("+", p.Queued))
	}
	return l
}

// drawUtilisation draws the share of a pool that was busy as a height, or as orphaned where half of that was orphans.
func (l *lane) drawUtilisation(area canvas.Area, p *watch.Pool, history *series.Pool) {
	if !p.Active.Known {
		return
	}
	capacity := max(p.Ceiling.Value, p.Size.Value, 1)
	if capacity == watch.Unbounded {
		capacity = max(p.Size.Value, 1)
	}
	bucketsPerCell := max(int64(l.cell/series.BucketWidth), 1)
	for x := range min(l.x(l.now)+1, l.width) {
		from := l.start() + time.Duration(x)*l.cell
		b, known := history.Merged(int64(from/series.BucketWidth), bucketsPerCell)
		switch {
		case !known:
		case b.Active == 0:
			mark.Idle.Draw(area, x)
		case 2*b.Orphans >= b.Active:
			mark.Orphaned.Draw(area, x)
		default:
			area.Set(x, chart.Bar(float64(b.Active)/float64(capacity)), theme.Useful)
		}
	}
}

func (t *Timeline) drawSampledRow(line canvas.Area, columns columns, r row, selected bool) {
	label := rowLabel(r, nil, t.snapshot)
	switch {
	case r.thread != nil:
		label = sampledLabel(label, r.thread, t.snapshot)
	case r.folded == 0 && r.pool != nil:
		label = sampledHeading(r.pool)
	case r.folded == 0:
		label.name.Text = "other threads"
	}
	label.selected = selected
	area := columns.draw(line, label)
	t.lane.reset()
	switch {
	case r.thread != nil:
		t.lane.markSightings(t.historyOf(r.thread.ID))
	case r.folded == 0 && r.pool != nil && r.pool.Workers == nil:
		t.lane.drawUtilisation(area, r.pool, t.Series.Pool(r.pool.Name))
	}
	t.lane.draw(area, false)
}

// sampledColumns sizes the columns for a source without calls. Its lanes show little, so the labels get more room.
func (t *Timeline) sampledColumns(width int) columns {
	const otherColumnsAndLane = 64
	c := columns{state: len("10000 busy"), age: len("≥10.0s ") - 1}
	for _, r := range t.rows {
		if r.thread != nil {
			c.call = len("100% ")
			c.doing = max(0, min(width-otherColumnsAndLane, width*3/10))
			t.widest.name = max(t.widest.name, len(r.thread.Name)+1)
		} else if r.pool != nil {
			t.widest.name = max(t.widest.name, len(r.pool.Name)+1)
		}
	}
	if t.snapshot.Has().Stacks {
		c.name = min(max(t.widest.name, len("other threads ")), width/4)
	} else {
		c.name = min(max(t.widest.name, len("POOL ↓100 ")), width/2)
	}
	if t.snapshot.Length == watch.Known(time.Duration(0)) { // a single dump has no times and no lanes
		c = columns{name: min(max(t.widest.name, c.name), width*2/5), state: c.state}
		c.doing = width - c.total()
	}
	return c
}
