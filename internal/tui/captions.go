package tui

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/caption"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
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

// askNote asks for a note on the instant that is on screen now, however long the typing takes.
func (m *model) askNote() {
	at := m.Snapshot.At
	if m.Snapshot.Clock == watch.RealClock {
		// A run in real time is a little late, and a note at its very end must fall within a repeat of the run.
		at = at.Truncate(refreshEvery)
	}
	m.overlay = newPrompt("Note at "+text.Stamp(at)+": ", "", func(m *model, typed string) error {
		return m.addNote(caption.Caption{At: at, Text: strings.TrimSpace(typed)})
	})
}

func (m *model) addNote(note caption.Caption) error {
	if err := watch.CheckCaption(note.Text); err != nil || note.Text == "" {
		return err
	}
	m.captions.AddNote(note)
	if m.lineup != nil {
		m.lineup.Panels[m.lineup.Selected()].Captions.AddNote(note)
	}
	var recording string
	var err error
	if annotator, ok := m.playback.(Annotator); ok {
		recording, err = annotator.Note(note.At, note.Text)
	}
	switch {
	case err != nil:
		m.notify(theme.Problem, "Noted on screen only: "+err.Error()+".")
	case recording != "":
		m.notify(theme.Good, "Noted in "+recording+".")
	case isScenario(m) && implements[Saver](m):
		m.notify(theme.Good, "Noted. w saves it with the scenario.")
	default:
		m.notify(theme.Queue, "Noted, until you quit: nothing is being recorded.")
	}
	return nil
}
