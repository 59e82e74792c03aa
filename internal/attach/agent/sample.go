package agent

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A sample is the agent's answer to snapshotMessage: a watch.Snapshot's pools, with a few more keys.
type sample struct {
	Pools []sampledPool `json:"pools"`
}

// A sampledPool is a pool as its fields showed it. Only a pool without threads comes with a name.
type sampledPool struct {
	watch.Pool
	// Identity is the pool's identity hash code, in hexadecimal. It is the same in every session.
	Identity string `json:"identity"`
	// KeepAlive is known only for a ThreadPoolExecutor.
	KeepAlive watch.Maybe[time.Duration] `json:"keep_alive_ns"`
	// Threads takes the key of the Pool's Workers, which stays empty.
	Threads []sampledWorker `json:"workers"`
}

// isExecutor is true for the pools that have settings, and whose workers' states are known.
func (p *sampledPool) isExecutor() bool { return p.KeepAlive.Known }

// A sampledWorker is one thread of a pool. Only an executor's has more than a ThreadRef.
type sampledWorker struct {
	watch.ThreadRef
	Busy bool `json:"busy"`
	// Interrupted is true if the worker is busy and has its interrupt flag set, other than by shutdownNow.
	Interrupted bool `json:"interrupted"`
	// Completed counts the worker's tasks, and so tells one task from the next.
	Completed int64 `json:"completed"`
}
