package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/escape"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/scenarios"
)

const (
	// minSnapshotGap is the time between two snapshots of a busy source, for each bytesPerGap of a snapshot's JSON.
	minSnapshotGap = 100 * time.Millisecond
	bytesPerGap    = 64 << 10
	// MaxSnapshotGap bounds that time, and is that time while there are many threads and few events. A Poll this
	// long after a change is sure to write the change.
	MaxSnapshotGap = time.Second
)

// A Recorder appends a source's events and snapshots to a file. After an error it writes nothing more, so the file
// is valid up to that point, and the run goes on. After Begin, it is safe for concurrent use.
type Recorder struct {
	mu       sync.Mutex
	file     *os.File // nil if the file could not be created
	fileInfo fs.FileInfo
	out      *compressor
	encoder  *json.Encoder
	err      error
	ended    bool

	source watch.Source
	feed   *watch.Feed
	// realTime is true if the source's instants are written to a precision.
	realTime bool

	lastSnapshot   []byte // as JSON
	lastSnapshotAt time.Duration
	lastWasStale   bool
	threads        int // in the last snapshot
	eventsSince    int // the last snapshot
}

// Create returns a recorder for a new file, which it locks until End. If the file has
// contents and replace is false, the error matches fs.ErrExist.
func Create(path string, replace bool) (*Recorder, error) {
	file, err := createFile(path, replace)
	if err != nil {
		return nil, err
	}
	r := &Recorder{file: file, out: newCompressor(file)}
	r.fileInfo, _ = file.Stat() // without it, a note after the end is refused
	r.encoder = escape.NewJSONEncoder(r.out)
	return r, nil
}

// Begin writes the header and a first snapshot, and subscribes to source.
// Up to backlog events are kept between calls of Poll; losing any stops the recording.
func (r *Recorder) Begin(source watch.Source, header Header, backlog int) {
	header.Format = formatName
	header.Version = version
	r.source = source
	r.feed = source.Subscribe(backlog)
	clock := source.Snapshot().Clock
	r.realTime = clock == watch.RealClock || clock == watch.LiveClock
	r.write(header)
	r.writeSnapshot()
}

// Poll writes the events since the last call. If the source is settled between two instants, it also writes a
// snapshot when that is due. It always returns nil, because a failed recording must not end the run: see Err.
func (r *Recorder) Poll(now time.Duration, settled bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		return nil
	}
	r.writeEvents()
	if settled && r.snapshotDue(now) {
		r.writeSnapshot()
	}
	return nil
}

func (r *Recorder) snapshotDue(now time.Duration) bool {
	const threadsPerEvent = 8
	age := now - r.lastSnapshotAt
	gap := minSnapshotGap * time.Duration(1+len(r.lastSnapshot)/bytesPerGap)
	changedMuch := r.eventsSince >= r.threads/threadsPerEvent
	// A process is stale until its first answer, which is where its recording starts.
	return r.lastWasStale || age >= MaxSnapshotGap || age >= gap && changedMuch
}

func (r *Recorder) writeEvents() {
	events, skipped := r.feed.Read()
	for i := range events {
		if r.realTime {
			coarsenEvent(&events[i])
		}
		r.write(line{Event: &events[i]})
	}
	r.eventsSince += len(events)
	if skipped > 0 {
		r.keepFirstError(limits.UnreadEvents)
	}
}

// writeSnapshot writes the source's state, unless that tells nothing new, and flushes the file.
func (r *Recorder) writeSnapshot() {
	if r.err != nil {
		return
	}
	snapshot := r.source.Snapshot()
	if r.realTime {
		coarsenSnapshot(&snapshot)
	}
	r.writeEvents()
	// A sample that equals the one before is still news: its threads have stayed where they were.
	isNewSample := !snapshot.Has().Calls && snapshot.At != r.lastSnapshotAt
	r.lastSnapshotAt = snapshot.At
	r.lastWasStale = snapshot.Stale
	r.eventsSince = 0
	r.threads = 0
	for range snapshot.Threads() {
		r.threads++
	}

	snapshot.At = 0 // the line has the time, so that an unchanged state has unchanged JSON
	data, err := json.Marshal(snapshot)
	r.keepFirstError(err)
	if isNewSample || !bytes.Equal(data, r.lastSnapshot) {
		r.write(line{At: r.lastSnapshotAt, Snapshot: data})
	}
	r.lastSnapshot = data
	r.keepFirstError(r.out.checkpoint())
}

func (r *Recorder) write(value any) {
	if r.err == nil {
		r.keepFirstError(r.encoder.Encode(value))
	}
}

func (r *Recorder) keepFirstError(err error) { r.err = cmp.Or(r.err, err) }

// Err returns the error that has stopped the recording, or nil.
func (r *Recorder) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err == nil {
		return nil
	}
	return fmt.Errorf("the recording stops at %s: %w", watch.Brief(r.lastSnapshotAt), r.err)
}

// End writes the source's last state, the report and the limit that stopped the run, and closes the file.
// The report and the limit may be nil. Only the first call writes; every call returns Err.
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
	r.writeSnapshot()
	last := line{At: r.lastSnapshotAt, Report: report, End: report == nil}
	if limit != nil {
		last.Error = limit.Error()
	}
	r.write(last)
	r.keepFirstError(errors.Join(r.out.Close(), r.file.Close()))
	r.feed.Close()
	r.ended = true
	// A Series keeps its recorders, which must not keep their runs in memory.
	r.source = nil
	r.feed = nil
	r.out = nil
	r.encoder = nil
	r.lastSnapshot = nil
}
