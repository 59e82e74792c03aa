package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/scenarios"
)

// A Recording is a file that has been read through once. It keeps only an index, so
// its memory does not grow with the number of events.
type Recording struct {
	Header
	// Start is the instant at which a replay opens: when a watched process first had pools, and otherwise 0.
	Start time.Duration
	// Length is the instant of the last line.
	Length time.Duration
	// Truncated tells the user where and why the recording stops short. It is empty if the recording is complete.
	Truncated string
	// Limit is the limit that stopped the run, or nil.
	Limit error

	text       *text
	end        int64 // the offset in the text after the last valid line
	seekPoints []seekPoint
	last       watch.Snapshot
	report     *scenarios.Report
	captions   []watch.Event

	notesLock sync.Mutex
	notes     []watch.Event
}

// A seekPoint is a line from which a replay can start: the first line after the header, or a snapshot.
// Seek points are at least a second apart.
type seekPoint struct {
	at     time.Duration
	offset int64
}

// Open reads a recording up to its first damaged line, if it has any; see Truncated. The caller must call Close.
func Open(path string) (*Recording, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: a recording must be a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r := &Recording{text: textOf(file)}
	if err := r.index(path); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return r, nil
}

// Close releases the file.
func (r *Recording) Close() { _ = r.text.file.Close() } // it was only read

// index reads the whole file, to find its seek points, its last snapshot and its report.
func (r *Recording) index(path string) error {
	c := newCursor(r.text.firstReading(), 0)
	if err := r.readHeader(c); err != nil {
		return fmt.Errorf("%s:%d: %w", path, max(c.lineNumber, 1), err)
	}
	r.last.Name = r.Name
	r.end = c.next
	r.seekPoints = []seekPoint{{offset: c.next}}
	for ended := false; ; r.end = c.next {
		var l line
		err := c.read(&l)
		switch {
		case ended && errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, limits.Unpacking):
			return fmt.Errorf("%s:%d: %w", path, c.lineNumber, err)
		case ended && l.Note == "" && (err == nil || c.Err() == nil):
			return fmt.Errorf("%s:%d: more follows the end of the recording; a file holds one run", path, c.lineNumber)
		case err == nil:
			err = r.indexLine(&l, c.start)
		}
		if err != nil {
			r.Truncated = fmt.Sprintf("%s:%d: %s, and is shown up to %s",
				path, c.lineNumber, describeDamage(err), watch.Brief(r.Length))
			return nil
		}
		ended = ended || l.Report != nil || l.End
	}
}

func (r *Recording) readHeader(c *cursor) error {
	err := c.read(&r.Header)
	switch {
	case r.Format == formatName && r.Version > version:
		return fmt.Errorf("this recording is of format version %d, which is newer than this pooltop's, %d",
			r.Version, version)
	case errors.Is(err, limits.Unpacking):
		return err
	case err != nil || r.Format != formatName || r.Version < 1:
		return errors.New("this is not the start of a recording; pooltop run --record FILE makes one")
	default:
		return nil
	}
}

func describeDamage(err error) string {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "the recording was cut short"
	}
	return fmt.Sprintf("the recording is cut short or damaged here (%v)", err)
}

func (r *Recording) indexLine(l *line, offset int64) error {
	switch {
	case l.Note != "":
		r.indexNote(l.At, l.Note)
		return nil
	case l.Event != nil && l.Event.Kind == watch.Caption && len(r.captions) < maxCaptions:
		r.captions = append(r.captions, *l.Event)
	case l.Snapshot != nil:
		if err := r.indexSnapshot(l, offset); err != nil {
			return err
		}
	case l.Report != nil:
		r.report = l.Report
		if l.Error != "" {
			r.Limit = errors.New(l.Error)
		}
	case l.Event == nil && !l.End:
		return errors.New("the line has no event, snapshot or report")
	}
	r.Length = max(r.Length, l.instant())
	return nil
}

func (r *Recording) indexSnapshot(l *line, offset int64) error {
	var snapshot watch.Snapshot
	if err := json.Unmarshal(l.Snapshot, &snapshot); err != nil {
		return err
	}
	snapshot.At = l.At
	if r.Watched && snapshot.Pools != nil && r.last.Pools == nil {
		r.Start = l.At
	}
	r.last = snapshot
	if previous := r.seekPoints[len(r.seekPoints)-1]; l.At >= previous.at+time.Second {
		r.seekPoints = append(r.seekPoints, seekPoint{l.At, offset})
	}
	return nil
}

// Lines returns a reader of the recording's JSON lines, up to any damage.
func (r *Recording) Lines() io.Reader { return io.LimitReader(r.text.from(0), r.end) }

// HasEverySample is false for format 1, which left out a sample that equalled the one before.
func (r *Recording) HasEverySample() bool { return r.Version > 1 }

// Last returns the recording's last snapshot.
func (r *Recording) Last() watch.Snapshot { return r.last }

// Report returns the run's own report or, if the recording was cut short, a report of the part that was recorded.
func (r *Recording) Report() *scenarios.Report {
	if r.report != nil {
		return r.report
	}
	last := r.last
	last.At = r.Length
	last.Ending = &watch.Ending{By: "signal"}
	r.report = scenarios.ReportOf(&last, r.events)
	r.report.Seed = r.Seed
	return r.report
}

// events is an iterator over all the recording's events.
func (r *Recording) events(yield func(*watch.Event) bool) {
	c := r.cursorAt(r.seekPoints[0].offset)
	for {
		var l line
		if c.read(&l) != nil {
			return
		}
		if l.Event != nil && !yield(l.Event) {
			return
		}
	}
}
