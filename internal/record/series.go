package record

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// A Series is the recordings of one command. A file holds one run, so each run after a
// restart or a rewind gets a numbered file: outage.rec, outage-2.rec, and so on.
//
// A Series is safe for concurrent use. A nil Series records nothing.
type Series struct {
	path string

	mu         sync.Mutex
	first      *Recorder // until Next has handed it out
	lastNumber int
	recorders  []*Recorder
}

// NewSeries creates the first file, so that a bad path is refused before the run begins.
// It replaces an existing file only if replace is true.
func NewSeries(path string, replace bool) (*Series, error) {
	first, err := Create(path, replace)
	if err != nil {
		return nil, err
	}
	return &Series{path: path, first: first, lastNumber: 1}, nil
}

// Next returns the recorder for a new run, which the caller must begin and end. It skips
// the numbers of files that exist. If no file can be made, the recorder has that error.
func (s *Series) Next() *Recorder {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	next := s.first
	s.first = nil
	if next == nil {
		next = s.createNumbered()
	}
	s.recorders = append(s.recorders, next)
	return next
}

func (s *Series) createNumbered() *Recorder {
	if info, err := os.Stat(s.path); err == nil && !info.Mode().IsRegular() {
		return &Recorder{err: fmt.Errorf("%s is not a regular file, so it takes only the first run", s.path)}
	}
	extension := filepath.Ext(s.path)
	for {
		s.lastNumber++
		path := fmt.Sprintf("%s-%d%s", strings.TrimSuffix(s.path, extension), s.lastNumber, extension)
		recorder, err := Create(path, false)
		switch {
		case err == nil:
			return recorder
		case !errors.Is(err, fs.ErrExist) && !errors.Is(err, errLocked):
			return &Recorder{err: err}
		}
	}
}

// Paths returns the files that have been written, in order.
func (s *Series) Paths() []string {
	var paths []string
	for _, recorder := range s.all() {
		if recorder.file != nil {
			paths = append(paths, recorder.file.Name())
		}
	}
	return paths
}

// Err returns the first error that has stopped one of the recordings, or nil.
func (s *Series) Err() error {
	for _, recorder := range s.all() {
		if err := recorder.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Series) all() []*Recorder {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.recorders
}
