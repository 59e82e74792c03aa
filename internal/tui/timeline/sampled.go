package timeline

import (
	"fmt"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/series"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// sight begins a stint, which lasts until the next. One that follows work in another place has the other shade.
func (t *thread) sight(e *watch.Event) {
	seen := watch.Thread{State: e.Sighting.State, Orphaned: watch.Maybe[time.Duration]{Known: e.Sighting.Orphans > 0}}
	next := stint{from: e.At - e.Took, to: watch.Unbounded, mark: markOf(&seen)}
	if next.mark == working {
		next.mark, t.worked = working+mark(t.worked%2), t.worked+1
	}
	if last := len(t.stints) - 1; last >= 0 {
		t.stints[last].to = next.from
	}
	t.stints = keep(t.stints, next)
}

func (l *lane) sightings(past thread) {
	for _, s := range past.stints {
		l.span(s.from, watch.Maybe[time.Duration]{Value: s.to, Known: s.to <= l.now}, s.mark)
	}
}

// sampledLabel has a thread's CPU in place of its call, and says where it is.
func sampledLabel(l label, t *watch.Thread, s *watch.Snapshot) label {
	if t.Orphaned.Known {
		l.state.Text = "SUSPECT"
	}
	if l.age.Text = "≥" + tenths((s.At - t.Since).Truncate(100*time.Millisecond)); t.Since >= s.At {
		l.age = canvas.Styled(theme.Dim, "?")
	}
	if l.call = canvas.Styled(theme.Dim, "   ?"); t.CPU.Known {
		l.call.Text = fmt.Sprintf("%3.0f%%", 100*t.CPU.Value)
	}
	l.on = canvas.Span{}
	if place := s.StackOf(t).Brief(); t.State != watch.Idle {
		l.on = canvas.Styled(theme.Dim, strings.Trim(place+", "+doingOf(t), ", "))
	}
	return l
}

// sampledHeading stands for the whole pool, where its workers are unknown.
func sampledHeading(p *watch.Pool) label {
	l := label{name: canvas.Styled(theme.Strong, p.Name), state: canvas.Styled(theme.Dim, p.Active.String()+" busy")}
	if p.Queued.Value > 0 {
		l.age = canvas.Styled(theme.Queue, fmt.Sprint("+", p.Queued))
	}
	return l
}

// drawShare shows how much of a pool was busy as a height, and marks where most of that was orphans.
func (l *lane) drawShare(area canvas.Area, p *watch.Pool, past *series.Pool) {
	heights := []string{"▁", "▂", "▃", "▄", "▅", "▆", "▇"}
	whole := max(p.Ceiling.Value, p.Size.Value, 1)
	if whole == watch.Unbounded {
		whole = max(p.Size.Value, 1)
	}
	for x := range min(l.x(l.now)+1, l.width) {
		from := l.start() + time.Duration(x)*l.cell
		switch b, known := past.Merged(int64(from/series.Grain), max(int64(l.cell/series.Grain), 1)); {
		case !known || !p.Active.Known:
		case b.Active == 0:
			area.Set(x, looks[idle].glyph, looks[idle].style)
		case 2*b.Orphans >= b.Active:
			area.Set(x, looks[orphaned].glyph, looks[orphaned].style)
		default:
			area.Set(x, heights[(min(b.Active, whole)*len(heights)-1)/whole], theme.Useful)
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
	switch t.lane.reset(); {
	case r.thread != nil:
		t.lane.sightings(t.of(r.thread.ID))
	case r.folded == 0 && r.pool != nil && r.pool.Workers == nil:
		t.lane.drawShare(area, r.pool, t.Series.Of(r.pool.Name))
	}
	t.lane.draw(area, false)
}

// sampledColumns gives the names and places the room that a lane of few samples has no use for.
func (t *Timeline) sampledColumns(width int) columns {
	c, places := columns{state: len("10000 busy"), age: len("≥10.0s ") - 1}, 0
	for _, r := range t.rows {
		if r.thread != nil {
			c.call, places = len("100% "), min(width-64, width*3/10)
			t.widest.name = max(t.widest.name, len(r.thread.Name)+1)
		} else if r.pool != nil {
			t.widest.name = max(t.widest.name, len(r.pool.Name)+1)
		}
	}
	c.name, c.on = min(max(t.widest.name, len("other threads ")), width/4), max(places, 0)
	if !t.snapshot.Has().Stacks {
		c.name = min(max(t.widest.name, len("POOL ↓100 ")), width/2)
	}
	if t.snapshot.Length == watch.Known(time.Duration(0)) { // a single dump has no lanes
		c.name, c.age, c.call, c.on = min(max(t.widest.name, c.name), width*2/5), 0, 0, 0
		c.on = width - c.total()
	}
	return c
}
