package tui

import (
	"fmt"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/caption"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// An unrecordedNote is a note that no recording has taken, and that would therefore end with its session.
type unrecordedNote struct {
	caption.Caption
	// source is the name of what the note is on.
	source string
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
	source := m.Snapshot.Name
	if m.lineup != nil {
		note.Member = m.lineup.Selected()
		source = m.lineup.Panels[note.Member].Name()
	}
	m.showNote(note)
	var recording string
	var err error
	if annotator, ok := m.playback.(Annotator); ok {
		recording, err = annotator.Note(note.At, note.Text)
	}
	if recording != "" && err == nil {
		m.notify(theme.Good, "Noted in "+recording+".")
		return nil
	}
	m.unrecordedNotes = append(m.unrecordedNotes, unrecordedNote{note, source})
	switch {
	case err != nil:
		m.notify(theme.Queue, "Noted, and printed when you quit: "+err.Error()+".")
	case isScenario(m) && implements[Saver](m):
		m.notify(theme.Good, "Noted. w saves it with the scenario.")
	case exports(m):
		m.notify(theme.Good, "Noted. x exports it, and it is printed when you quit.")
	default:
		m.notify(theme.Good, "Noted. It is printed when you quit.")
	}
	return nil
}

// showNote makes a note a caption and a chapter of the session.
func (s *session) showNote(note caption.Caption) {
	s.captions.AddNote(note)
	if s.lineup != nil {
		s.lineup.Panels[note.Member].Captions.AddNote(note)
	}
}

// partingWords hands the user's unrecorded notes back, as lines of text. It is empty if there are none.
func (m *model) partingWords() string {
	if len(m.unrecordedNotes) == 0 {
		return ""
	}
	var words strings.Builder
	fmt.Fprintln(&words, "Your notes, which no recording has:")
	for _, note := range m.unrecordedNotes {
		fmt.Fprintln(&words, watch.Printable("  "+note.source+" at "+text.Stamp(note.At)+": "+note.Text))
	}
	return words.String()
}
