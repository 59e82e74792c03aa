package record

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/escape"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/scenarios"
)

// Snapshots are this far apart, or up to slowest while they are large beside the events.
const (
	quickest = 100 * time.Millisecond
	slowest  = time.Second
)

// A Recorder appends a source to a file. After an error it writes nothing more, so the
// file is whole up to there, and the run goes on. It is safe for concurrent use.
type Recorder struct {
	mu      sync.Mutex
	file    *os.File // nil if it could not be created
	out     *bufio.Writer
	encoder *json.Encoder
	err     error
	ended   bool

	source watch.Source
	feed   *watch.Feed

	last          []byte // snapshot
	lastAt        time.Duration
	threads, news int // in it, and events since
}

// Create returns a recorder for a new file, which it locks until End. If the file has
// contents and replace is false, the error matches fs.ErrExist.
func Create(path string, replace bool) (*Recorder, error) {
	file, err := createFile(path, replace)
	if err != nil {
		return nil, err
	}
	r := &Recorder{file: file, out: bufio.NewWriterSize(file, 1<<16)}
	r.encoder = escape.NewJSONEncoder(r.out)
	return r, nil
}

// Begin starts to follow a source, which keeps up to backlog events between calls of Catch.
func (r *Recorder) Begin(source watch.Source, header Header, backlog int) {
	header.Format, header.Version = formatName, version
	r.source, r.feed = source, source.Subscribe(backlog)
	r.write(header)
	r.snapshot()
}

// Catch writes the events so far and, if the source is between instants and it is time
// for one, a snapshot.
func (r *Recorder) Catch(now time.Duration, settled bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		return nil
	}
	r.drain()
	if age := now - r.lastAt; settled && (age >= slowest || age >= quickest && r.news >= r.threads/8) {
		r.snapshot()
	}
	return nil
}

func (r *Recorder) drain() {
	events, skipped := r.feed.Read()
	for i := range events {
		r.write(line{Event: &events[i]})
	}
	if r.news += len(events); skipped > 0 {
		r.fail(limits.UnreadEvents)
	}
}

func (r *Recorder) snapshot() {
	if r.err != nil {
		return
	}
	s := r.source.Snapshot()
	r.drain()
	r.lastAt, r.news, r.threads = s.At, 0, 0
	for range s.Threads() {
		r.threads++
	}
	s.At = 0 // it is on the line, so that a state that has not changed reads the same
	data, err := json.Marshal(s)
	if r.fail(err); !bytes.Equal(data, r.last) {
		r.write(line{At: r.lastAt, Snapshot: data})
	}
	r.last = data
	r.fail(r.out.Flush())
}

func (r *Recorder) write(value any) {
	if r.err == nil {
		r.fail(r.encoder.Encode(value))
	}
}

func (r *Recorder) fail(err error) { r.err = cmp.Or(r.err, err) }

// Err returns the error that has stopped the recording, or nil.
func (r *Recorder) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err == nil {
		return nil
	}
	return fmt.Errorf("the recording stops at %s: %w", watch.Brief(r.lastAt), r.err)
}

// End writes the source's last state and its report, if it has one, with the limit that
// stopped it if one did, and closes the file. Only the first call writes.
func (r *Recorder) End(report *scenarios.Report, limit error) error {
	r.writeEnd(report, limit)
	return r.Err()
}

func (r *Recorder) writeEnd(report *scenarios.Report, limit error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended || r.file == nil {
		return
	}
	r.snapshot()
	last := line{At: r.lastAt, Report: report, End: report == nil}
	if limit != nil {
		last.Error = limit.Error()
	}
	r.write(last)
	r.fail(errors.Join(r.out.Flush(), r.file.Close()))
	r.feed.Close()
	// A Series keeps its recorders, which must not keep their runs in memory.
	r.ended, r.source, r.feed, r.last = true, nil, nil, nil
}
