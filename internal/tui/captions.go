package tui

import (
	"errors"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/caption"
)

// drawCaption takes rows off the bottom of an area for the present caption. A source that has chapters always
// gives up one row, so that its first caption does not move the view.
func (s *session) drawCaption(area *canvas.Area) {
	const maxRows = 3
	if len(s.captions.Chapters()) == 0 || s.lineup != nil { // each run of a lineup has its own caption
		return
	}
	var spans []canvas.Span
	if present, found := s.captions.At(s.Snapshot.At); found {
		spans = present.Spans(s.Snapshot.At)
	}
	rows := min(area.Inset(1).Rows(spans...), maxRows, area.Height/4)
	area.CutBottom(rows).Inset(1).Paragraph(spans...)
}

func (m *model) nextChapter() error {
	now := m.destination()
	for _, at := range m.captions.Chapters() {
		if at > now {
			return m.seekChapter(at)
		}
	}
	return errors.New("no caption comes later")
}

// previousChapter goes to the start of the present chapter or, from near that start, to the chapter before.
func (m *model) previousChapter() error {
	now := m.destination() - caption.SameMoment
	if !m.motionless() && !m.pace().Seeking {
		now -= m.seekStep() / 5 // what has played since the last key
	}
	for _, at := range slices.Backward(m.captions.Chapters()) {
		if at < now {
			return m.seekChapter(at)
		}
	}
	return errors.New("no caption comes earlier")
}

// seekChapter seeks an instant. A series of dumps moves by one dump for each seek, so it may take several.
func (m *model) seekChapter(at time.Duration) error {
	for {
		from := m.Snapshot.At
		err := m.seek(at)
		if err != nil || m.Snapshot.Clock != watch.DumpClock || m.Snapshot.At == at || m.Snapshot.At == from {
			return err
		}
	}
}
