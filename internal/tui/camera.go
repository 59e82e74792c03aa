package tui

import (
	"math"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/caption"
	"github.com/pooltop/pooltop/internal/tui/timeline"
)

// A Size is that of a screen, in cells.
type Size struct{ Width, Height int }

// A Camera draws the interface's screens of a source, with no terminal and no clock of its own.
// A screen has no key bar, since nobody can press its keys.
type Camera struct{ model }

// NewCamera subscribes to a source, which the caller moves. The entry describes the source, and is not opened.
func NewCamera(entry Entry, source watch.Source, size Size) *Camera {
	const keyBarRows = 1
	c := &Camera{model{
		session: newSession(entry, posed{source}),
		width:   size.Width,
		height:  size.Height + keyBarRows,
	}}
	c.Keyless = true
	return c
}

// posed is the playback of a source that someone else moves. It offers nothing to change, and loses no event.
type posed struct{ watch.Source }

func (p posed) Subscribe(_ int, kinds ...watch.EventKind) *watch.Feed {
	return p.Source.Subscribe(watch.Unbounded, kinds...)
}

// Members implements Lineup.
func (p posed) Members() []Member {
	members := MembersOf(p.Source)
	for i := range members {
		members[i].Source = posed{members[i].Source}
	}
	return members
}

func (posed) Play() {}

func (posed) Close() {}

// Foresee tells the camera of every caption, so that the scrub bar has all its chapters from the first frame.
func (c *Camera) Foresee(captions []caption.Caption) {
	for _, each := range captions {
		c.captions.AddNote(each)
	}
}

// AddNotes shows the user's notes, each at its instant.
func (c *Camera) AddNotes(notes []caption.Caption) {
	for _, note := range notes {
		c.showNote(note)
	}
}

// Refresh reads the source's state, and its events since the last call.
func (c *Camera) Refresh() { c.refresh() }

// ViewNames returns the names of the views that a source has, in the order of their keys.
func ViewNames(s *watch.Snapshot) (names []string) {
	m := &model{session: &session{tabs: newTabs()}}
	m.Snapshot.Capabilities = s.Capabilities // and nothing that a tab would count
	for _, t := range m.tabs {
		if t.needs.metBy(m) {
			names = append(names, t.viewFor(s).Tab(&m.State))
		}
	}
	return names
}

// Shoot draws the view that has an index in ViewNames.
func (c *Camera) Shoot(view int) canvas.Frame {
	c.tab = view
	return c.still()
}

// still draws the view on screen, and returns the frame without its key bar.
func (m *model) still() canvas.Frame {
	m.draw()
	frame := m.canvas.Frame()
	if m.height >= minHeightForBars {
		frame.Rows = frame.Rows[:m.height-1]
	}
	return frame
}

// MeasureLineup returns a function that says how many rows a camera of some width would now need for all of a lineup.
// For a source that is no lineup, the function returns 0.
func MeasureLineup(source watch.Source, width int) (rowsNeeded func() int) {
	const titleRows = 1
	if MembersOf(source) == nil {
		return func() int { return 0 }
	}
	c := NewCamera(Entry{}, source, Size{Width: width})
	return func() int {
		c.Refresh()
		return titleRows + c.lineup.RowsNeeded(width)
	}
}

// Lanes draws only the lanes and their legend, as large as they need to be, up to the camera's size.
// A camera that draws lanes should draw nothing else, because the views keep the lanes' layout.
func (c *Camera) Lanes() canvas.Frame {
	const axisRows = 1
	if c.lineup != nil { // each run may take that size
		height := min(c.lineup.RowsNeeded(c.width), len(c.lineup.Panels)*(c.height-1))
		c.lineup.Draw(c.canvas.Clear(c.width, height), false)
		return c.canvas.Frame()
	}
	c.Timeline.Resize(c.width)
	c.applyFilter()
	legend := timeline.Legend(&c.Snapshot, c.width-1)
	area := c.canvas.Clear(c.width, min(axisRows+c.Timeline.LinesNeeded(math.MaxInt)+len(legend), c.height-1))
	bottom := area.CutBottom(len(legend))
	for y, line := range legend {
		bottom.Row(y).Print(1, line...)
	}
	c.Timeline.Draw(area, false)
	return c.canvas.Frame()
}
