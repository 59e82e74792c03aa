package watch

import "time"

// A Backend is a server that workers call.
type Backend struct {
	Name string `json:"name,omitzero"`
	// Latency is the backend's setting, such as "5s". It is empty for the user's own server.
	Latency     string        `json:"latency,omitzero"`
	ReadTimeout time.Duration `json:"read_timeout_ns,omitzero"`
	Cancellable bool          `json:"cancellable,omitzero"`
	Requests    int64         `json:"requests,omitzero"`
	// Retries counts the requests that were not a first attempt. RetrySetting is the path of the number of attempts,
	// if that number has a path.
	Retries      int64 `json:"retries,omitzero"`
	RetrySetting Path  `json:"retry_setting,omitzero"`
	// FailedCommands counts, by a command's name, the attempts that ended with this backend's error or timeout.
	FailedCommands map[string]int64 `json:"failed_commands,omitzero"`
	// Serving and Waiting include requests whose client has left.
	Serving     int `json:"serving,omitzero"`
	Waiting     int `json:"waiting,omitzero"`
	PeakServing int `json:"peak_serving,omitzero"`
	PeakWaiting int `json:"peak_waiting,omitzero"`
	// Usual is how long a typical request takes the backend at its best. It is 0 for the user's own server.
	Usual time.Duration `json:"usual_ns,omitzero"`
	// Slowdown is nil unless the backend has been much slower than Usual.
	Slowdown *Slowdown `json:"slowdown,omitzero"`
}

// A Slowdown spans the spells in which a backend took at least twice its usual time, or left requests unanswered.
type Slowdown struct {
	// Typical is how long a typical request took in the latest spell. Hangs is true if some were never answered.
	Typical time.Duration `json:"typical_ns,omitzero"`
	Hangs   bool          `json:"hangs,omitzero"`
	// From is the start of the first spell, and Until is the end of the latest spell, if that has ended.
	From  time.Duration        `json:"from_ns,omitzero"`
	Until Maybe[time.Duration] `json:"until_ns,omitzero"`
}

// A Load is a stream of requests.
type Load struct {
	Name     string `json:"name,omitzero"`
	Requests int64  `json:"requests,omitzero"`
	OK       int64  `json:"ok,omitzero"`
	Failed   int64  `json:"failed,omitzero"`
	Degraded int64  `json:"degraded,omitzero"` // the OK requests that a fallback answered
	// Limited counts the failed requests that a limit for each user refused, as it is meant to.
	Limited int64 `json:"limited,omitzero"`
	// Dropped counts the tasks of its requests that were thrown away, even if the request was OK.
	Dropped int64 `json:"dropped,omitzero"`
	// Pending has the instant at which each unfinished request arrived, in no particular order.
	Pending []time.Duration `json:"pending_ns,omitzero"`
	// Waited is the sum of the times that the ended requests took, and Longest is the time of the slowest.
	Waited  time.Duration `json:"waited_ns,omitzero"`
	Longest time.Duration `json:"longest_ns,omitzero"`
	Recent  Recent        `json:"recent,omitzero"`
}

// Recent is how a load's last few requests ended. It leaves out the Limited requests.
type Recent struct {
	Requests int `json:"requests,omitzero"`
	Failed   int `json:"failed,omitzero"`
	Degraded int `json:"degraded,omitzero"`
	// Error is the error of the latest request to fail.
	Error string `json:"error,omitzero"`
}

// ConnectingTo returns the Detail of a thread that is Reading, and has yet to connect to a backend.
func ConnectingTo(backend string) string { return backend + "'s handshake" }
