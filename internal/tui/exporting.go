package tui

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/field"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// An ExportRequest asks for what is on screen as a file. It shares nothing that the interface changes.
type ExportRequest struct {
	Path      string
	Overwrite bool
	// Footage is the past of the source, and Now is the instant on screen.
	Footage Footage
	Now     time.Duration
	// Ended is true if the source has ended, so that all of its footage has been shown.
	Ended bool
	// Frame is the screen without its key bar, and View is the index of its view in ViewNames.
	Frame canvas.Frame
	View  int
	Light bool
	// OnProgress may be called with the share of the work that is done, from 0 to 1.
	OnProgress func(share float64)
}

// An ExportFunc writes the file, and copies the ticket's text. If the file exists and the request does not say to
// overwrite it, the error is fs.ErrExist. If ctx is done, it leaves no file.
type ExportFunc func(ctx context.Context, request ExportRequest) error

func exports(m *model) bool { return m.entry.Export != nil }

// archiver returns the playback, if it can give its own past.
func (s *session) archiver() (_ Archiver, found bool) {
	archiver, found := s.playback.(Archiver)
	return archiver, found && archiver.HasFootage()
}

// keepsTape reports whether an export would need a tape of the playback.
func (s *session) keepsTape() bool {
	_, archives := s.archiver()
	return s.entry.Export != nil && !archives
}

func (s *session) footage() (footage Footage) {
	if archiver, archives := s.archiver(); archives {
		footage = archiver.Footage()
	} else {
		footage = s.tapeRecorder.soFar().Footage()
		footage.Settings = s.original
	}
	footage.Notes = s.captions.Notes()
	return footage
}

// askExport asks for the name of a file, which will hold what is on screen now, however long the user types.
func (m *model) askExport() error {
	if !exports(m) {
		return errors.New("only the pooltop command exports")
	}
	request := ExportRequest{
		Footage: m.footage(),
		Now:     m.Snapshot.At,
		Ended:   m.Snapshot.Ending != nil,
		Frame:   m.still(),
		View:    m.tab,
		Light:   m.options.Light,
	}
	name := fileNameFor(m.entry.Name) + ".html"
	p := newPrompt("Export as (html gif cast svg png md): ", name, func(m *model, path string) error {
		request.Path = strings.TrimSpace(path)
		m.startExport(request)
		return nil
	})
	p.field = field.Suggest(name)
	m.overlay = p
	return nil
}

// fileNameFor keeps the letters and digits of a source's name, which may be a path, an address or anything else.
func fileNameFor(source string) string {
	const longest = 40
	words := strings.FieldsFunc(filepath.Base(source), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	})
	if len(words) == 0 {
		return "pooltop"
	}
	name := strings.Join(words, "-")
	return name[:min(len(name), longest)]
}

// exporting is the overlay that waits for an export.
type exporting struct {
	request ExportRequest
	percent atomic.Int32
	result  chan error
	cancel  context.CancelFunc
	running sync.WaitGroup
}

func (m *model) startExport(request ExportRequest) {
	ctx, cancel := context.WithCancel(context.Background())
	e := &exporting{request: request, result: make(chan error, 1), cancel: cancel}
	request.OnProgress = func(share float64) { e.percent.Store(int32(100 * share)) }
	export := m.entry.Export
	e.running.Go(func() {
		defer func() { // Bubble Tea would not see a panic here, and so would not restore the terminal
			if cause := recover(); cause != nil {
				e.result <- fmt.Errorf("there is a bug in pooltop: %v", cause)
			}
		}()
		e.result <- export(ctx, request)
	})
	m.overlay = e
}

// stopExport ends the export under way, if there is any, and returns once the export has tidied up.
func (m *model) stopExport() {
	if e, ok := m.overlay.(*exporting); ok {
		e.cancel()
		e.running.Wait()
		e.poll(m)
	}
}

// poll implements worker.
func (e *exporting) poll(m *model) (working bool) {
	select {
	case err := <-e.result:
		e.cancel()
		m.overlay = nil
		e.conclude(m, err)
		return false
	default:
		return true
	}
}

func (e *exporting) conclude(m *model, err error) {
	switch {
	case err == nil:
		m.notify(theme.Good, "Wrote "+e.request.Path+", and sent the ticket's text to the clipboard.")
	case errors.Is(err, context.Canceled):
		m.notify(theme.Queue, "Stopped. Nothing was written.")
	case errors.Is(err, fs.ErrExist) && !e.request.Overwrite:
		m.overlay = newChoice(e.request.Path+" exists. Overwrite it? y or n ", "y", func(m *model, _ string) error {
			e.request.Overwrite = true
			m.startExport(e.request)
			return nil
		})
	default:
		m.notifyFailure("export", err)
	}
}

func (*exporting) actions() []*action {
	return []*action{bind("esc", "stop the export", (*model).stopExport).withHint("esc", "stop"), quitKey}
}

func (e *exporting) draw(m *model, area canvas.Area) {
	drawDialogue(m, area, "Export", []string{fmt.Sprintf("Writing %s: %d%%", e.request.Path, e.percent.Load())})
}
