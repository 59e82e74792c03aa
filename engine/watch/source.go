// Package watch is the vocabulary for seeing and steering thread pools: a
// [Snapshot] of their state, a stream of [Event] values, and [Controls].
//
// Screens, logs and reports read these types and nothing else, so any [Source] can
// be shown. A source says what it cannot know by
// leaving a [Maybe] unset.
//
// Every instant is the time since the source began. Every string may come from
// a file or another process: pass it through [Printable] before a terminal
// sees it. The JSON of snapshots and events is that of a recording, and does not change.
package watch

import "strconv"

// A Source is something that can be watched. Watching never blocks its workers.
type Source interface {
	// Snapshot returns the state now. The caller must not modify it.
	Snapshot() Snapshot
	// Subscribe starts a feed of the given kinds of event, or of every kind if none is given. The feed keeps at most
	// backlog unread events.
	Subscribe(backlog int, kinds ...EventKind) *Feed
}

// Controls is implemented by a source that can be changed while it runs.
type Controls interface {
	// Settings lists what Set can change.
	Settings() []Setting
	// Set makes all the changes at once, or none of them.
	Set(changes ...Change) error
	// Cancel withdraws a call's work if it has not begun, and interrupts it if it has.
	Cancel(call int64) error
	// Do carries out a change that is not a setting, such as purging a queue.
	Do(action Action) error
}

// An Action is one of the changes of a scenario file other than set.
type Action struct {
	Verb Verb `json:"verb"`
	// Target is a load, a thread, a pool or the number of a call.
	Target string `json:"target"`
	// Count is how many requests Fire makes, and Kind is the kind of pool that AddPool adds.
	Count int      `json:"count,omitzero"`
	Kind  PoolKind `json:"kind,omitzero"`
}

// CancelAction returns the action that cancels a call.
func CancelAction(call int64) Action {
	return Action{Verb: Cancel, Target: strconv.FormatInt(call, 10)}
}

// String returns VERB TARGET.
func (a Action) String() string { return string(a.Verb) + " " + a.Target }

// A Setting is one value that can be changed.
type Setting struct {
	Path  Path   `json:"path"`  // such as pools.queryData.core
	Type  string `json:"type"`  // such as time or count
	Value string `json:"value"` // as a scenario file would have it
	Help  string `json:"help"`
	// Default is true if the value was never set. The value may then follow another setting, as a pool's max follows
	// its core.
	Default bool `json:"default"`
}

// A Change gives the setting at Path a new value.
type Change struct {
	Path  Path   `json:"path"`
	Value string `json:"value"`
	// Reset gives the setting its default, if it has one, in place of Value.
	Reset bool `json:"reset,omitzero"`
}

// String returns PATH=VALUE.
func (c Change) String() string { return string(c.Path) + "=" + c.Value }
