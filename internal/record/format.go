// Package record writes a source to a file as it runs, and plays the file back. A [Recorder] writes one file, and a
// [Series] numbers the files of one command. [Open] reads a [Recording], and a [Replay] steps through it.
// The callers are internal/cli and internal/playback. docs/recordings.md describes the format.
package record

import (
	"encoding/json"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

const (
	formatName = "pooltop-recording"
	version    = 2
)

// A Header is a recording's first line.
type Header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Name    string `json:"name"`
	About   string `json:"about,omitzero"`
	Story   string `json:"story,omitzero"`
	Seed    int64  `json:"seed"`
	// Watched is true for a recording of another process, which has no report.
	Watched bool `json:"watched,omitzero"`
}

// A line is any line after the header. It has exactly one of Event, Snapshot, Note, Report and End.
type line struct {
	Event *watch.Event `json:"event,omitzero"`

	At       time.Duration   `json:"at_ns,omitzero"`
	Snapshot json.RawMessage `json:"snapshot,omitzero"`
	// Note is the user's caption for the instant At. Its line may come anywhere after that instant, even after the end.
	Note string `json:"note,omitzero"`

	Report *scenarios.Report `json:"report,omitzero"`
	// Error is the limit that stopped the run, if any.
	Error string `json:"error,omitzero"`
	// End takes the place of the report in a recording that has no report.
	End bool `json:"end,omitzero"`
}

func (l *line) instant() time.Duration {
	if l.Event != nil {
		return l.Event.At
	}
	return l.At
}
