package findings

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// connectionWaits finds the pools whose workers queue for connections, and the threads that hold the connections.
func connectionWaits(d *dump) []watch.Finding {
	var found []watch.Finding
	holdersByKind := map[*connectionKind]*holders{}
	for i := range d.Pools {
		p := &d.Pools[i]
		waiters := workersOf(p, awaitsConnection)
		if !d.isQueue(waiters, p) {
			continue
		}
		alike := commonest(waiters, d.connectionKindOf)
		kind := d.connectionKindOf(alike[0])
		wanted := kind.name
		if len(alike) < len(waiters) {
			wanted = otherConnections.name
		}
		if holdersByKind[kind] == nil {
			holdersByKind[kind] = d.findHolders(kind)
		}
		f := watch.Finding{
			ID:      ConnectionWait,
			Subject: poolSubject(p.Name),
			Why: fmt.Sprintf("%s wait for %s%s.",
				shareOf(waiters, p), wanted, d.where(commonest(alike, stackNumber)[0])),
			Members: namesOf(waiters),
		}
		d.rateByStay(&f, waiters)
		d.blameHolders(&f, p, holdersByKind[kind])
		found = append(found, f)
	}
	return found
}

func awaitsConnection(t *watch.Thread) bool { return t.Reason == watch.AwaitsConnection }

// isQueue reports whether enough of a pool's workers wait for a connection: two that are half of the busy workers,
// four that are a quarter, or three that have stayed.
func (d *dump) isQueue(waiters []*watch.Thread, p *watch.Pool) bool {
	count := headcount(waiters)
	return count >= 2 && 2*count >= p.Active.Value ||
		count >= 4 && 4*count >= p.Active.Value ||
		len(those(waiters, d.hasStayed)) >= 3
}

func (d *dump) connectionKindOf(waiter *watch.Thread) *connectionKind {
	for i := range connectionKinds {
		if d.isIn(waiter, connectionKinds[i].lenders) {
			return &connectionKinds[i]
		}
	}
	return &otherConnections
}

// holders are the threads that may hold one kind of connection. No dump says who does.
type holders struct {
	// users have a frame that needs such a connection.
	users []*watch.Thread
	// elsewhere is the largest group of the other threads that are held up in the middle of a task.
	elsewhere []*watch.Thread
	// inPool has the same for each pool.
	inPool map[*watch.Pool][]*watch.Thread
}

func (d *dump) findHolders(kind *connectionKind) *holders {
	var users, heldUp []*watch.Thread
	for _, t := range d.threads {
		switch {
		case t.State == watch.Idle, awaitsConnection(t) && d.connectionKindOf(t) == kind:
		case d.isIn(t, kind.users) && !d.isIn(t, housekeepers) && !d.isIn(t, listeners):
			users = append(users, t)
		case t.State != watch.Running && d.StackOf(t).Place != watch.Frame{}:
			heldUp = append(heldUp, t)
		}
	}
	h := &holders{
		users:     commonest(users, stackNumber),
		elsewhere: commonest(those(heldUp, d.isInBlockingCall), stackNumber),
		inPool:    map[*watch.Pool][]*watch.Thread{},
	}
	for _, workers := range groupBy(heldUp, func(t *watch.Thread) *watch.Pool { return d.poolOf[t] }) {
		h.inPool[d.poolOf[workers[0]]] = commonest(workers, stackNumber)
	}
	return h
}

// housekeepers are in a client's library without a connection that they have borrowed.
var housekeepers = &markers{
	"com.mysql.cj.jdbc.AbandonedConnectionCleanupThread*", "org.apache.http.impl.client.IdleConnectionEvictor*",
	"org.apache.hc.client5.http.impl.IdleConnectionEvictor*", "org.apache.http.impl.nio.reactor.*",
	"org.apache.hc.core5.reactor.*", "oracle.jdbc.driver.BlockSource*", "pgxpool.(*Pool).backgroundHealthCheck",
}

// blameHolders fills in the cause and the fix of a pool's wait for connections.
func (d *dump) blameHolders(f *watch.Finding, p *watch.Pool, h *holders) {
	suspects := h.inPool[p]
	if len(suspects) == 0 {
		suspects = h.elsewhere
	}
	switch {
	case len(h.users) > 0 && 2*headcount(h.users) >= headcount(suspects):
		suspects = h.users
		f.Cause = "Connections are in use by "
		f.Fix = "Shorten that call, or add connections. More workers would only wait too."
	case len(suspects) > 0:
		f.Cause = "The likely holders are "
		f.Fix = "Give the connection back before that wait. More workers would only wait too."
	default:
		f.Cause = "No thread is seen to use a connection. They may have leaked, the waiters may each hold one " +
			"and want a second, or the pool may be unable to connect."
		f.Fix = "Close each connection on every path, and look in the log for failures to connect."
		return
	}
	who := wording.Counted(headcount(suspects), "thread that is", "threads that are")
	f.Cause += fmt.Sprintf("%s %s.", who, d.doing(suspects[0]))
	if holder := d.subjectOf(suspects[0]); holder != f.Subject {
		f.Chain = []watch.Subject{f.Subject, holder}
	}
}
