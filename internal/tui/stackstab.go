package tui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// The stacksTab lists each different stack once, with the selected one in full.
type stacksTab struct {
	selected, top int
	page          page.Page
}

// alike are the threads that have one stack.
type alike struct {
	*watch.Stack
	threads []*watch.Thread
}

func (*stacksTab) hints(*model) []*action { return []*action{viewsKey, selectKey, enterKey, filterKey} }

func (m *model) wantedStacks() (wanted []alike) {
	for i, threads := range m.snapshot.ByStack() {
		stack := &m.snapshot.Stacks[i]
		threads = slices.DeleteFunc(threads, func(t *watch.Thread) bool {
			return m.filter.Hides() && !m.filter.Matches(t.Orphaned.Known, searchableTexts(t, stack)...)
		})
		if len(threads) > 0 {
			wanted = append(wanted, alike{stack, threads})
		}
	}
	return wanted
}

// searchableTexts returns what a filter is matched against: a thread's name, its state and each frame.
func searchableTexts(thread *watch.Thread, stack *watch.Stack) []string {
	texts := []string{thread.Name, string(thread.State)}
	for _, frame := range stack.Frames {
		texts = append(texts, frame.String())
	}
	return texts
}

func (t *stacksTab) move(_ *model, rows int) { t.selected = max(t.selected+rows, 0) }

func (t *stacksTab) enter(m *model) error {
	stacks := m.wantedStacks()
	if t.selected >= len(stacks) {
		return errors.New("there is no stack")
	}
	chosen := stacks[t.selected]
	m.overlay = &reader{write: func(_ *model, p *page.Page) { chosen.write(p) }}
	return nil
}

func (t *stacksTab) draw(m *model, area canvas.Area) {
	stacks := m.wantedStacks()
	m.drawTabs(area.CutTop(1), m.filterNote(len(stacks), len(m.snapshot.Stacks)))
	if len(stacks) == 0 {
		area.Inset(1).Paragraph(canvas.Styled(theme.Dim, "No stacks to show. Only a thread dump has any."))
		return
	}
	list := area.CutTop(min(len(stacks), max(area.Height*2/5, 1)))
	t.selected = min(t.selected, len(stacks)-1)
	t.top = max(0, min(max(t.top, t.selected-list.Height+1), t.selected, len(stacks)-list.Height))
	m.onClick(list, func(_, y int) { t.selected = t.top + y })
	for y, s := range stacks[t.top:min(t.top+list.Height, len(stacks))] {
		line, first := list.Row(y), s.threads[0]
		drawName(&line, len("10000 sleeping"), fmt.Sprintf("%5d %s", len(s.threads), first.State), t.top+y == t.selected)
		innermost := cmp.Or(s.Frames...).Function
		line.CutLeft(min(line.Width/2, 50)).Inset(1).PrintTail(canvas.Styled(theme.Strong, cmp.Or(s.Brief(), innermost)))
		line.Print(1, canvas.Styled(theme.Dim, s.names()))
	}
	t.page.Begin(area.Width)
	stacks[t.selected].write(&t.page)
	t.page.Draw(area)
}

func (a alike) names() string {
	names := make([]string, len(a.threads))
	for i, t := range a.threads {
		names[i] = t.Name
	}
	return some(names)
}

func (a alike) write(p *page.Page) {
	p.Title(fmt.Sprintf("%d %s", len(a.threads), a.threads[0].State))
	p.Paragraph(theme.Dim, a.names())
	writeFrames(p, a.Stack)
}

// writeFrames marks the application's own.
func writeFrames(p *page.Page, stack *watch.Stack) {
	for _, frame := range stack.Frames {
		if frame == stack.Place {
			p.Line(canvas.Styled(theme.Key, "> "+frame.Function), canvas.Styled(theme.Plain, "  "+frame.Location))
		} else {
			p.Line(plain("  "+frame.Function), canvas.Styled(theme.Dim, "  "+frame.Location))
		}
	}
}
