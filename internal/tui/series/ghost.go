package series

import "github.com/pooltop/pooltop/engine/watch"

// A Ghost is the history of the run that a fork has left, for drawing beside the fork's. The zero value has no run.
type Ghost struct {
	feed *watch.Feed
	set  Set
}

// Follow records what the earlier run has done since the last call. feed has that run's events from its start, and
// another feed begins another history. A nil feed or snapshot means that there is no earlier run.
func (g *Ghost) Follow(feed *watch.Feed, snapshot *watch.Snapshot) {
	if feed == nil || snapshot == nil {
		*g = Ghost{}
		return
	}
	if feed != g.feed {
		*g = Ghost{feed: feed}
	}
	events, skipped := feed.Read()
	g.set.Add(events, skipped > 0, snapshot, snapshot.Pools)
}

// Pool returns the earlier history of the named pool, or nil if there is no earlier run.
func (g *Ghost) Pool(name string) *Pool {
	if g.feed == nil {
		return nil
	}
	return g.set.Pool(name)
}

// Loads returns the earlier history of all the loads together, or nil if there is no earlier run.
func (g *Ghost) Loads() *Pool {
	if g.feed == nil {
		return nil
	}
	return g.set.Loads()
}
