package ui

import (
	"cmp"
	"errors"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/tui"
)

// newPlayback adapts source to the interface, with as many of watch.Controls' methods as source has.
// The name is for a source whose snapshots have no name.
func newPlayback(name string, source watch.Source) tui.Playback {
	playback := &readOnly{name: name, source: source}
	if settings, ok := source.(settable); ok {
		return &controlled{readOnly: playback, settable: settings}
	}
	return playback
}

// readOnly is the tui.Playback of a source that runs by itself. Only the interface's goroutine may subscribe and close.
type readOnly struct {
	name   string
	source watch.Source
	feeds  []*watch.Feed
}

// Snapshot returns the source's snapshot as that of a live process, with its findings.
func (r *readOnly) Snapshot() watch.Snapshot {
	snapshot := r.source.Snapshot()
	snapshot.Name = cmp.Or(snapshot.Name, r.name)
	snapshot.Clock = watch.LiveClock
	snapshot.Findings = findings.Of(&snapshot)
	return snapshot
}

// Subscribe starts a feed that lasts until Close.
func (r *readOnly) Subscribe(backlog int, kinds ...watch.EventKind) *watch.Feed {
	feed := r.source.Subscribe(backlog, kinds...)
	r.feeds = append(r.feeds, feed)
	return feed
}

// Play returns at once, because the source needs nothing to drive it.
func (*readOnly) Play() {}

// Close ends the feeds, so that the source stops collecting events that nobody will read.
func (r *readOnly) Close() {
	for _, feed := range r.feeds {
		feed.Close()
	}
	r.feeds = nil
}

// settable is the part of watch.Controls that the settings editor needs.
type settable interface {
	Settings() []watch.Setting
	Set(changes ...watch.Change) error
}

// controlled is the playback of a settable source. It implements watch.Controls.
type controlled struct {
	*readOnly
	settable
}

var errOnlySettings = errors.New("only this source's settings can be changed")

// Cancel cancels a call, if the source can.
func (c *controlled) Cancel(call int64) error {
	if source, ok := c.source.(interface{ Cancel(call int64) error }); ok {
		return source.Cancel(call)
	}
	return errOnlySettings
}

// Do carries out an action, if the source can.
func (c *controlled) Do(action watch.Action) error {
	if source, ok := c.source.(interface{ Do(watch.Action) error }); ok {
		return source.Do(action)
	}
	return errOnlySettings
}
