// Package stacks is the view of the stacks in a thread dump.
package stacks

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/detail"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/view"
)

// A View lists each different stack once, and shows the selected stack in full.
type View struct {
	selected, top int
	page          page.Page
}

// A stackGroup is the threads that have the same stack.
type stackGroup struct {
	*watch.Stack
	threads []*watch.Thread
}

// Tab implements view.View.
func (*View) Tab(*view.State) string { return "Stacks" }

func filtered(s *view.State) (wanted []stackGroup) {
	for i, threads := range s.Snapshot.ByStack() {
		stack := &s.Snapshot.Stacks[i]
		threads = slices.DeleteFunc(threads, func(t *watch.Thread) bool {
			return s.Filter.Hides() && !s.Filter.Matches(t.Orphaned.Known, searchableTexts(t, stack)...)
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

// Move implements view.View.
func (v *View) Move(s *view.State, rows int) {
	v.selected = max(0, min(v.selected+rows, len(filtered(s))-1))
}

// Enter opens the selected stack.
func (v *View) Enter(s *view.State) (view.Request, error) {
	stacks := filtered(s)
	if v.selected >= len(stacks) {
		return nil, errors.New("there is no stack")
	}
	chosen := stacks[v.selected]
	return view.OpenPage{Title: chosen.title(), Write: func(_ *view.State, p *page.Page) { chosen.write(p) }}, nil
}

// Draw implements view.View.
func (v *View) Draw(s *view.State, area canvas.Area) {
	stacks := filtered(s)
	list := area.CutTop(max(area.Height*2/5, 3)).Pane("Stacks", true)
	list.Note(s.FilterNote(len(stacks), len(s.Snapshot.Stacks)))
	if len(stacks) == 0 {
		list.Inset(1).Paragraph(text.Dim("No stacks to show. Only a thread dump has any."))
		return
	}
	v.selected = min(v.selected, len(stacks)-1)
	v.top = canvas.ScrollTo(v.selected, v.top, list.Height, len(stacks))
	list.OnClick(func(_, y int) { v.selected = v.top + y })
	for y, group := range stacks[v.top:min(v.top+list.Height, len(stacks))] {
		line := list.Row(y)
		count := fmt.Sprintf("%5d %s", group.size(), group.threads[0].State)
		text.DrawName(&line, len("10000 sleeping"), count, v.top+y == v.selected)
		innermost := cmp.Or(group.Frames...).Function
		place := canvas.Styled(theme.Strong, cmp.Or(group.Brief(), innermost))
		line.CutLeft(min(line.Width/2, 50)).Inset(1).PrintTail(place)
		line.Print(1, text.Dim(group.names()))
	}
	frames := area.Pane(stacks[v.selected].title(), false)
	v.page.Begin(frames.Width)
	stacks[v.selected].write(&v.page)
	v.page.Draw(frames.Area)
}

func (g stackGroup) names() string {
	names := make([]string, len(g.threads))
	for i, t := range g.threads {
		names[i] = t.Name
	}
	return text.ListSome(names)
}

// size counts the threads, and the goroutines that a profile only counted.
func (g stackGroup) size() (count int) {
	for _, t := range g.threads {
		count += 1 + t.Unlisted
	}
	return count
}

func (g stackGroup) title() string { return fmt.Sprintf("%d %s", g.size(), g.threads[0].State) }

func (g stackGroup) write(p *page.Page) {
	p.Paragraph(theme.Dim, g.names())
	detail.WriteFrames(p, g.Stack)
}
