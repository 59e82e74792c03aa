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

// The stacksTab lists each different stack once, and shows the selected stack in full.
type stacksTab struct {
	selected, top int
	page          page.Page
}

// A stackGroup is the threads that have the same stack.
type stackGroup struct {
	*watch.Stack
	threads []*watch.Thread
}

func (*stacksTab) hints(*model) []*action { return []*action{viewsKey, selectKey, enterKey, filterKey} }

func (m *model) filteredStacks() (wanted []stackGroup) {
	for i, threads := range m.snapshot.ByStack() {
		stack := &m.snapshot.Stacks[i]
		threads = slices.DeleteFunc(threads, func(t *watch.Thread) bool {
			return m.filter.Hides() && !m.filter.Matches(t.Orphaned.Known, searchableTexts(t, stack)...)
		})
		if len(threads) > 0 {
			wanted = append(wanted, stackGroup{stack, threads})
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
	stacks := m.filteredStacks()
	if t.selected >= len(stacks) {
		return errors.New("there is no stack")
	}
	chosen := stacks[t.selected]
	m.overlay = &pager{write: func(_ *model, p *page.Page) { chosen.write(p) }}
	return nil
}

func (t *stacksTab) draw(m *model, area canvas.Area) {
	stacks := m.filteredStacks()
	m.drawTabs(area.CutTop(1), m.filterNote(len(stacks), len(m.snapshot.Stacks)))
	if len(stacks) == 0 {
		area.Inset(1).Paragraph(dim("No stacks to show. Only a thread dump has any."))
		return
	}
	list := area.CutTop(min(len(stacks), max(area.Height*2/5, 1)))
	t.selected = min(t.selected, len(stacks)-1)
	t.top = canvas.ScrollTo(t.selected, t.top, list.Height, len(stacks))
	m.onClick(list, func(_, y int) { t.selected = t.top + y })
	for y, s := range stacks[t.top:min(t.top+list.Height, len(stacks))] {
		line := list.Row(y)
		count := fmt.Sprintf("%5d %s", len(s.threads), s.threads[0].State)
		drawName(&line, len("10000 sleeping"), count, t.top+y == t.selected)
		innermost := cmp.Or(s.Frames...).Function
		place := canvas.Styled(theme.Strong, cmp.Or(s.Brief(), innermost))
		line.CutLeft(min(line.Width/2, 50)).Inset(1).PrintTail(place)
		line.Print(1, dim(s.names()))
	}
	t.page.Begin(area.Width)
	stacks[t.selected].write(&t.page)
	t.page.Draw(area)
}

func (g stackGroup) names() string {
	names := make([]string, len(g.threads))
	for i, t := range g.threads {
		names[i] = t.Name
	}
	return listSome(names)
}

func (g stackGroup) write(p *page.Page) {
	p.Title(fmt.Sprintf("%d %s", len(g.threads), g.threads[0].State))
	p.Paragraph(theme.Dim, g.names())
	writeFrames(p, g.Stack)
}

// writeFrames lists a stack's frames, and marks the frame that is the application's own.
func writeFrames(p *page.Page, stack *watch.Stack) {
	for _, frame := range stack.Frames {
		if frame == stack.Place {
			p.Line(canvas.Styled(theme.Key, "> "+frame.Function), plain("  "+frame.Location))
		} else {
			p.Line(plain("  "+frame.Function), dim("  "+frame.Location))
		}
	}
}
