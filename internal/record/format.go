// Package record writes a run to a file as it goes, and plays it back.
// docs/recordings.md describes the format.
package record

import (
	"encoding/json"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

const (
	formatName = "pooltop-recording"
	version    = 1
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

// A line is any later one. It has exactly one of Event, Snapshot, Report and End.
type line struct {
	Event *watch.Event `json:"event,omitzero"`

	At       time.Duration   `json:"at_ns,omitzero"`
	Snapshot json.RawMessage `json:"snapshot,omitzero"`

	Report *scenarios.Report `json:"report,omitzero"`
	// Error is the limit that stopped the run, if one did.
	Error string `json:"error,omitzero"`
	// End takes the place of the report in a recording that has none.
	End bool `json:"end,omitzero"`
}

func (l *line) instant() time.Duration {
	if l.Event != nil {
		return l.Event.At
	}
	return l.At
}
