package watch

import (
	"strconv"
	"time"
)

// Computing is the Detail of a Running thread that needs a core.
const Computing = "cpu"

// CPU is the use of a modelled service's cores. It is zero for a service that has never had a limit on them, and its
// sums leave out any time without a limit. Those sums are in seconds, because cores times time can overflow a Duration.
type CPU struct {
	// Cores is the limit now.
	Cores Maybe[float64] `json:"cores,omitzero"`
	// Runnable counts the threads that compute now. They share the cores equally.
	Runnable int `json:"runnable,omitzero"`
	// Offered is the core time that the limit has allowed, and Used is the part that threads have had.
	Offered float64 `json:"offered_s,omitzero"`
	Used    float64 `json:"used_s,omitzero"`
	// RecentShare is the share of the cores that was in use in the last whole second.
	RecentShare float64 `json:"recent_share,omitzero"`
	// Exhausted is the total of the whole seconds in which nine tenths or more were in use.
	Exhausted time.Duration `json:"exhausted_ns,omitzero"`
	// Users are in the order in which they first computed.
	Users []CPUUser `json:"users,omitzero"`
}

// A CPUUser is the threads of one pool or loader, or else the callers of one load.
type CPUUser struct {
	Pool string `json:"pool,omitzero"`
	Load string `json:"load,omitzero"`
	// Used is the core time that the threads have had, and Took is the thread time that they spent on getting it.
	Used float64 `json:"used_s,omitzero"`
	Took float64 `json:"took_s,omitzero"`
	// AtLimit is the part of Took during which no core was spare.
	AtLimit float64 `json:"at_limit_s,omitzero"`
	// PeakRunnable is the most of the threads that computed at once.
	PeakRunnable int `json:"peak_runnable,omitzero"`
}

// CoreCount returns words such as "1 core" or "0.5 cores".
func CoreCount(cores float64) string {
	if cores == 1 {
		return "1 core"
	}
	return strconv.FormatFloat(cores, 'f', -1, 64) + " cores"
}

// BusyShare returns the share of the cores that has been in use so far, from 0 to 1.
func (c CPU) BusyShare() Maybe[float64] {
	if c.Offered == 0 {
		return Maybe[float64]{Known: c.Cores.Known}
	}
	return Known(c.Used / c.Offered)
}
