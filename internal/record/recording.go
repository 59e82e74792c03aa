package record

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/scenarios"
)

// A Recording is a file that has been read through once. It keeps only an index, so
// its memory does not grow with the number of events.
type Recording struct {
	Header
	// Start is the first instant worth a look, and Length the last that it has.
	Start, Length time.Duration
	// Cut says where and why it stops short. It is empty if it is whole.
	Cut string
	// Limit is the one that stopped the run, or nil.
	Limit error

	file   *os.File
	end    int64  // of the last whole line
	marks  []mark // of snapshots, at least a second apart
	last   watch.Snapshot
	report *scenarios.Report
}

type mark struct {
	at     time.Duration
	offset int64
}

// Open reads a recording, as far as it is whole.
func Open(path string) (*Recording, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: a recording must be a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r := &Recording{file: file}
	if err := r.index(path); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return r, nil
}

// Close releases the file.
func (r *Recording) Close() { _ = r.file.Close() } // it was only read

// A cursor reads a recording's lines.
type cursor struct {
	*bufio.Scanner
	number      int
	start, next int64 // offsets of this line and of the one after
}

func (r *Recording) cursorAt(offset, end int64) *cursor {
	c := &cursor{Scanner: bufio.NewScanner(io.NewSectionReader(r.file, offset, end-offset)), next: offset}
	c.Buffer(nil, limits.LineBytes.Max)
	c.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, token, err := bufio.ScanLines(data, atEOF)
		if advance > 0 {
			c.number, c.start, c.next = c.number+1, c.next, c.next+int64(advance)
		}
		return advance, token, err
	})
	return c
}

// read decodes the next line that is not blank, and returns io.EOF if there is none.
func (c *cursor) read(into any) error {
	for c.Scan() {
		if text := bytes.TrimSpace(bytes.TrimPrefix(c.Bytes(), []byte("\ufeff"))); len(text) > 0 {
			return json.Unmarshal(text, into)
		}
	}
	if errors.Is(c.Err(), bufio.ErrTooLong) {
		c.number++
		return limits.LineBytes
	}
	return cmp.Or(c.Err(), io.EOF)
}

func (r *Recording) index(path string) error {
	c := r.cursorAt(0, math.MaxInt64)
	if err := c.read(&r.Header); r.Format == formatName && r.Version > version {
		return fmt.Errorf("%s:%d: this recording is of format version %d, which is newer than this pooltop's, %d", path, c.number, r.Version, version)
	} else if err != nil || r.Format != formatName || r.Version < 1 {
		return fmt.Errorf("%s:%d: this is not the start of a recording; pooltop run --record FILE makes one", path, max(c.number, 1))
	}
	r.last.Name, r.end = r.Name, c.next
	r.marks = []mark{{offset: c.next}}
	for whole := false; !whole; {
		var l line
		err := c.read(&l)
		if err == nil {
			err = r.note(&l, c.start)
		}
		switch {
		case errors.Is(err, io.EOF):
			r.Cut = fmt.Sprintf("%s:%d: the recording was cut short, and is shown up to %s", path, c.number, watch.Brief(r.Length))
			return nil
		case err != nil:
			r.Cut = fmt.Sprintf("%s:%d: the recording is cut short or damaged here (%v), and is shown up to %s", path, c.number, err, watch.Brief(r.Length))
			return nil
		}
		r.end, whole = c.next, l.Report != nil || l.End
	}
	if !errors.Is(c.read(new(line)), io.EOF) {
		return fmt.Errorf("%s:%d: more follows the end of the recording; a file holds one run", path, c.number)
	}
	return nil
}

func (r *Recording) note(l *line, offset int64) error {
	switch {
	case l.Snapshot != nil:
		var s watch.Snapshot
		if err := json.Unmarshal(l.Snapshot, &s); err != nil {
			return err
		}
		if s.At = l.At; s.Pools != nil && r.last.Pools == nil && r.Watched {
			r.Start = l.At
		}
		if r.last = s; l.At >= r.marks[len(r.marks)-1].at+time.Second {
			r.marks = append(r.marks, mark{l.At, offset})
		}
	case l.Report != nil:
		if r.report = l.Report; l.Error != "" {
			r.Limit = errors.New(l.Error)
		}
	case l.Event == nil && !l.End:
		return errors.New("the line has no event, snapshot or report")
	}
	r.Length = max(r.Length, l.instant())
	return nil
}

// Last returns its last snapshot.
func (r *Recording) Last() watch.Snapshot { return r.last }

// Report returns the run's own report or, if the recording was cut short, a report of what
// the recording has.
func (r *Recording) Report() *scenarios.Report {
	if r.report != nil {
		return r.report
	}
	last := r.last
	last.At, last.Ending = r.Length, &watch.Ending{By: "signal"}
	r.report = scenarios.ReportOf(&last, func(yield func(*watch.Event) bool) {
		for c, l := r.cursorAt(r.marks[0].offset, r.end), (line{}); c.read(&l) == nil; l = (line{}) {
			if l.Event != nil && !yield(l.Event) {
				return
			}
		}
	})
	r.report.Seed = r.Seed
	return r.report
}
