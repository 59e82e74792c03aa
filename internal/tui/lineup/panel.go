package lineup

import (
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/caption"
	"github.com/pooltop/pooltop/internal/tui/filter"
	"github.com/pooltop/pooltop/internal/tui/poollist"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/timeline"
	"github.com/pooltop/pooltop/internal/tui/view"
	"github.com/pooltop/pooltop/internal/tui/view/events"
)

const (
	// logLines is the most lines of a log that a panel shows.
	logLines = 12
	// maxCaptionRows is for a caption that does not fit beside its panel's name.
	maxCaptionRows = 2
	margin         = 1
)

// A Panel is what the screen has learnt of one run.
type Panel struct {
	// About takes the place of the caption until the run has one.
	About    string
	Captions caption.Track
	// Gapless is as in timeline.History. Set it before Follow.
	Gapless bool

	source watch.Source
	feed   *watch.Feed
	state  view.State
	log    events.View
}

// Follow subscribes to a run, whose events then take the place of those seen so far.
func (p *Panel) Follow(source watch.Source, backlog int) {
	p.source = source
	p.feed = source.Subscribe(backlog)
	p.state = view.State{}
	p.state.Timeline.Gapless = p.Gapless
	p.log.Forget()
	p.Captions.Rewind()
	p.Refresh()
}

// Refresh reads the run's state, and its events since the last call.
func (p *Panel) Refresh() {
	s := &p.state
	s.Snapshot = p.source.Snapshot()
	latest, skipped := p.feed.Read()
	s.Timeline.Add(latest, skipped > 0, &s.Snapshot)
	p.log.Follow(s, latest, skipped)
	p.Captions.Add(latest)
	if sick := poollist.Sickest(&s.Snapshot); sick != "" {
		s.Timeline.Prefer(sick)
	}
}

// Name returns the run's name.
func (p *Panel) Name() string { return p.state.Snapshot.Name }

// A layout is the parts of a panel at one width.
type layout struct {
	name, words []canvas.Span
	// captionRows is 0 if the words are beside the name.
	captionRows           int
	fewestLanes, allLanes int
	log                   [][]canvas.Span
}

func (l layout) essentialRows() int { return 1 + l.captionRows + l.fewestLanes + len(l.log) }

func (l layout) allRows() int { return 1 + l.captionRows + l.allLanes + len(l.log) }

func (p *Panel) layOut(width int) layout {
	s := &p.state
	s.Timeline.Resize(width)
	s.Timeline.Show(&s.Snapshot, filter.Filter{})
	l := layout{
		name:        p.badge(),
		words:       []canvas.Span{text.Dim(p.About)},
		fewestLanes: s.Timeline.FewestLines(),
		allLanes:    s.Timeline.AllLines(),
		log:         p.log.Packed(&s.Snapshot, logLines, width-margin),
	}
	if present, found := p.Captions.At(s.Snapshot.At); found {
		l.words = []canvas.Span{canvas.Styled(theme.Strong, present.Text)}
		if over := margin + canvas.Width(l.name...) + canvas.Width(l.words...) - width; over > 0 {
			l.captionRows = min(canvas.Area{Width: width - 2*margin}.Rows(l.words...), maxCaptionRows)
		}
	}
	return l
}

// badge says which run this is, and whether the run went otherwise than its scenario expects.
func (p *Panel) badge() []canvas.Span {
	name := []canvas.Span{canvas.Styled(theme.Brand, " "+p.Name()+" "), text.Plain(" ")}
	switch ending := p.state.Snapshot.Ending; {
	case ending == nil:
	case ending.By == watch.EndedByLimit:
		name = append(name, canvas.Styled(theme.Problem, "stopped by a limit "))
	case slices.ContainsFunc(ending.Checks, func(c watch.Check) bool { return !c.Held }):
		name = append(name, canvas.Styled(theme.Problem, "not as expected "))
	}
	return name
}

func (p *Panel) draw(area canvas.Area, l layout, axis timeline.Axis, selected bool) {
	heading := area.CutTop(1)
	if selected {
		heading.Set(0, ">", theme.Key)
	}
	heading.CutLeft(heading.Print(margin, l.name...))
	if l.captionRows == 0 {
		heading.Print(0, l.words...)
	} else {
		area.CutTop(l.captionRows).Inset(margin).Paragraph(l.words...)
	}

	lanes := l.allLanes
	if lanes+len(l.log) > area.Height {
		const logShare = 3 // where both are cut, the log gets one row in three
		lanes = min(l.fewestLanes, area.Height-min(len(l.log), area.Height/logShare))
	}
	lanesArea := area.CutTop(lanes)
	if hidden := p.state.Timeline.DrawOn(axis, lanesArea); hidden > 0 && lanes > 1 {
		last := lanesArea.Row(lanes - 1)
		last.Erase()
		last.Print(3, text.Dim(fmt.Sprintf("+%d rows", hidden+1)))
	}
	for y, row := range l.log[max(0, len(l.log)-area.Height):] {
		area.Row(y).Print(margin, row...)
	}
}
