package watch

import (
	"encoding/json"
	"strings"
)

// This file converts between the types and their JSON, wherever the two differ. The JSON is that of
// recording format 1 and of /v1/snapshot, which pooltops of different versions exchange.

// snapshotFields is a Snapshot without its JSON methods.
type snapshotFields Snapshot

// wireSnapshot is a Snapshot as JSON has it.
type wireSnapshot struct {
	*snapshotFields
	// Sampled is true for a source that has no calls.
	Sampled bool `json:"sampled,omitzero"`
	// Stated is left out if it equals impliedCapabilities.
	Stated *Capabilities `json:"has,omitzero"`
}

// impliedCapabilities returns what a source has if its JSON does not state that.
func (w wireSnapshot) impliedCapabilities() Capabilities {
	if w.Sampled {
		return Capabilities{Stacks: w.Stacks != nil}
	}
	return engineCapabilities
}

// MarshalJSON writes the snapshot's fields, and its capabilities as the key "sampled", which is true
// for a source that has no calls. Such a source is taken to have nothing but the stacks that the
// snapshot holds, and any other to have what an engine has. Where that is wrong, the key "has" is added.
func (s Snapshot) MarshalJSON() ([]byte, error) {
	has := s.Has()
	wire := wireSnapshot{snapshotFields: (*snapshotFields)(&s), Sampled: !has.Calls}
	if has != wire.impliedCapabilities() {
		wire.Stated = &has
	}
	return json.Marshal(wire)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (s *Snapshot) UnmarshalJSON(data []byte) error {
	wire := wireSnapshot{snapshotFields: (*snapshotFields)(s)}
	if err := json.Unmarshal(data, &wire); err != nil {
		return err
	}
	s.Capabilities = wire.Stated
	if wire.Stated == nil && wire.Sampled {
		s.Capabilities = new(wire.impliedCapabilities())
	}
	if s.Has().Stacks { // an engine's Detail is a name that its user chose
		for _, thread := range s.Threads() {
			thread.Reason = reasonOnWire(thread)
		}
	}
	return nil
}

// reasonOnWire returns the Reason of a thread read from JSON, which has only the reason's words, as Detail.
func reasonOnWire(thread *Thread) Reason {
	for reason, words := range reasonWords {
		if thread.State == Waiting && thread.Detail == words {
			return Reason(reason)
		}
	}
	return NoReason
}

const frameSeparator = "  "

// String returns the function, two spaces and the location. It is empty for the zero Frame.
func (f Frame) String() string {
	if f == (Frame{}) {
		return ""
	}
	return f.Function + frameSeparator + f.Location
}

// MarshalText writes the frame as String returns it.
func (f Frame) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (f *Frame) UnmarshalText(text []byte) error {
	f.Function, f.Location, _ = strings.Cut(string(text), frameSeparator)
	return nil
}
