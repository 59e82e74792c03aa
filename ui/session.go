package ui

import (
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/ui/internal/timeline"
)

// backlog is how many events may arrive between two frames before some are skipped.
const backlog = 50_000

// A session is one playback, and all that the screen has learnt of it.
type session struct {
	entry    Entry
	playback Playback
	feed     *watch.Feed

	snapshot  watch.Snapshot
	timeline  timeline.Timeline
	log       eventLog
	processes processList
	rates     rates
}

func openSession(entry Entry) (*session, error) {
	playback, err := entry.Open()
	if err != nil {
		return nil, err
	}
	s := &session{entry: entry, playback: playback, feed: playback.Subscribe(backlog), rates: rates{}}
	s.refresh()
	s.processes.focused = len(s.snapshot.ProcessPools) > 0
	return s, nil
}

// refresh reads the events last, so that no worker is on screen without its call.
func (s *session) refresh() {
	snapshot := s.playback.Snapshot()
	events, skipped := s.feed.Read()
	s.snapshot = snapshot
	s.timeline.Add(events, skipped > 0, &snapshot)
	s.timeline.Show(&snapshot)
	s.log.add(events, skipped)
	s.processes.show(snapshot.Processes)
	s.rates.add(&snapshot)
}
