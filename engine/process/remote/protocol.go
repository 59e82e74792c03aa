package remote

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

const route = "/v1/processes/"

// A host that is silent for three heartbeats is taken for dead.
const (
	heartbeat      = time.Second
	silenceTimeout = 3 * heartbeat
)

const longestReason = 1000

type startRequest struct {
	Name       string `json:"name"`
	User       string `json:"user"`
	Tenant     string `json:"tenant,omitempty"`
	AutoCancel bool   `json:"auto_cancel"`
	Definition string `json:"definition"`
}

type statusLine struct {
	Status watch.ProcessStatus `json:"status"`
	Reason string              `json:"reason,omitempty"`
}
