// Package callmap draws who calls whom: from loads, through commands and pools, to backends.
//
// A [Map] learns the arrows from a source's events, so it needs no scenario and works on a recording too. It draws
// the whole map with each node's fill, and gives the path to the cause of the trouble as one line.
package callmap

import (
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/nesting"
)

// These limits keep memory flat, whatever names a source makes up.
const (
	maxNodes   = 500
	maxCallees = 50
)

// An id names a node. Its kind is that of a load, a command, a pool or a backend.
type id = watch.Subject

type node struct {
	id
	callees []*node // in the order first called
	called  bool
	reads   reads // of a backend
}

// A Map is the graph of a source's calls, and a selection. The zero value is empty.
type Map struct {
	nodes []*node // in the order first seen
	byID  map[id]*node

	inside nesting.Tracker[*node]
	// unseen has, for each load, the last request that may have lost some of its events.
	unseen map[string]int64

	selected, top int // rows of the tree
}

// Add learns from the events since the last call, and from the snapshot that followed them.
// skipped says that events were lost.
func (m *Map) Add(events []watch.Event, skipped bool, s *watch.Snapshot) {
	for _, load := range s.Loads {
		m.node(watch.LoadSubject, load.Name)
	}
	workers := workerSet{snapshot: s}
	for i := range events {
		m.apply(&events[i], &workers)
	}
	for _, command := range s.Commands {
		caller := m.node(watch.CommandSubject, command.Name)
		caller.link(m.node(watch.PoolSubject, command.Pool))
	}
	for i := range s.Pools {
		if name := s.Pools[i].Name; !watch.IsTimerPool(name) {
			m.node(watch.PoolSubject, name)
		}
	}
	if skipped {
		m.forgetWorkUnderWay(s)
	}
}

func (m *Map) forgetWorkUnderWay(s *watch.Snapshot) {
	m.inside.Forget()
	m.unseen = map[string]int64{}
	for _, load := range s.Loads {
		m.unseen[load.Name] = load.Requests
	}
	for _, n := range m.nodes {
		n.reads.forgetOpen()
	}
}

func (m *Map) apply(e *watch.Event, workers *workerSet) {
	switch e.Kind {
	case watch.Called:
		callee := m.node(watch.PoolSubject, e.Pool)
		if e.Step == watch.CommandStep {
			callee = m.node(watch.CommandSubject, e.Target)
		}
		m.linkCaller(e, callee, workers)
	case watch.Admitted, watch.Queued:
		if e.Step == watch.StartStep { // a process may go to another pool than its first choice
			m.linkCaller(e, m.node(watch.PoolSubject, e.Pool), workers)
		}
	case watch.WorkStarted:
		runsIn := m.node(watch.PoolSubject, e.Pool)
		if e.Pool == "" {
			runsIn = m.node(watch.CommandSubject, e.Target)
		}
		m.inside.Enter(e, runsIn)
	case watch.FallbackStarted:
		m.inside.Enter(e, m.node(watch.CommandSubject, e.Target))
	case watch.WorkEnded, watch.FallbackEnded:
		m.inside.Leave(e)
	case watch.Skipped:
		m.forgetWorkUnderWay(workers.snapshot)
	case watch.Sent, watch.Received:
		if backend := m.node(watch.BackendSubject, e.Target); backend != nil {
			backend.reads.apply(e)
			m.linkCaller(e, backend, workers)
		}
	default:
	}
}

// linkCaller adds an arrow to callee from whatever the thread of e runs in, if that is known for sure.
func (m *Map) linkCaller(e *watch.Event, callee *node, workers *workerSet) {
	if caller, inside := m.inside.Innermost(e.Thread); inside {
		caller.link(callee)
		return
	}
	load := m.node(watch.LoadSubject, e.Origin.Load)
	if load == nil || slices.Contains(load.callees, callee) {
		return
	}
	if e.Origin.Request > m.unseen[e.Origin.Load] && !workers.has(e.Thread.ID) {
		load.link(callee)
	}
}

// node returns the node of that kind and name, which it adds if need be. It returns nil for no name, or for no room.
func (m *Map) node(kind watch.SubjectKind, name string) *node {
	key := id{Kind: kind, Name: name}
	n := m.byID[key]
	if n == nil && name != "" && len(m.nodes) < maxNodes {
		if m.byID == nil {
			m.byID = map[id]*node{}
		}
		n = &node{id: key}
		m.byID[key] = n
		m.nodes = append(m.nodes, n)
	}
	return n
}

// link adds an arrow. Either node may be nil.
func (n *node) link(callee *node) {
	if n == nil || callee == nil || len(n.callees) >= maxCallees || slices.Contains(n.callees, callee) {
		return
	}
	n.callees = append(n.callees, callee)
	callee.called = callee.called || callee != n
}

// A workerSet finds the threads that belong to a pool. Few frames ask, so it is built on demand.
type workerSet struct {
	snapshot *watch.Snapshot
	ids      map[int64]bool
}

func (w *workerSet) has(thread int64) bool {
	if w.ids == nil {
		w.ids = map[int64]bool{}
		for i := range w.snapshot.Pools {
			workers := w.snapshot.Pools[i].Workers
			for j := range workers {
				w.ids[workers[j].ID] = true
			}
		}
	}
	return w.ids[thread]
}
