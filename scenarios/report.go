package scenarios

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// Millis is a duration, or an instant from the start of the run, in milliseconds.
type Millis = float64

func millis(d time.Duration) Millis { return Millis(d.Round(time.Microsecond).Microseconds()) / 1000 }

// A Report is what happened in a run. Its JSON is what pooltop run --json prints,
// and docs/commands.md says what each figure means.
type Report struct {
	Version  int             `json:"version"`
	Scenario string          `json:"scenario"`
	Clock    watch.Clock     `json:"clock"`
	Seed     int64           `json:"seed"`
	Elapsed  Millis          `json:"elapsed_ms"`
	EndedBy  watch.EndReason `json:"ended_by"`

	Loads    map[string]LoadReport    `json:"loads"`
	Pools    map[string]PoolReport    `json:"pools"`
	Commands map[string]CommandReport `json:"commands"`
	Backends map[string]BackendReport `json:"backends"`
	Loaders  map[string]LoaderReport  `json:"loaders"`
	CPU      CPUReport                `json:"cpu"`

	// Findings says what went wrong, causes before their symptoms.
	Findings []watch.Finding `json:"findings"`
	// Expectations has a verdict on each of the scenario's expectations, in order. An implied
	// verdict on ended_by follows them if the run left work unfinished that they do not cover.
	Expectations []Verdict `json:"expectations"`

	Calls   []CallReport `json:"calls,omitzero"`
	Samples []Sample     `json:"samples,omitzero"`
}

// A LoadReport counts a load's requests. A request answered by a fallback is both OK and Degraded.
// An unfinished request counts in FailedShare, and in the mean and each percentile at its age when the run ended.
type LoadReport struct {
	Requests   int64 `json:"requests"`
	OK         int64 `json:"ok"`
	Degraded   int64 `json:"degraded"`
	Failed     int64 `json:"failed"`
	Unfinished int64 `json:"unfinished"`
	// Dropped counts the tasks of these requests that were thrown away. Such a request may still be OK.
	Dropped     int64               `json:"dropped"`
	FailedShare float64             `json:"failed_share"`
	Mean        watch.Maybe[Millis] `json:"mean_ms"`
	P50         watch.Maybe[Millis] `json:"p50_ms"`
	P99         watch.Maybe[Millis] `json:"p99_ms"`
	Max         watch.Maybe[Millis] `json:"max_ms"`
	OKP99       watch.Maybe[Millis] `json:"ok_p99_ms"`
}

// A CPUReport says how the service's cores were used.
type CPUReport struct {
	// BusyShare is the share of the cores that was in use, from 0 to 1. It is unknown if cores was never set.
	BusyShare watch.Maybe[float64] `json:"busy_share"`
}

// A PoolReport counts a pool's tasks.
type PoolReport struct {
	Submitted     int64   `json:"submitted"`
	Completed     int64   `json:"completed"`
	Failed        int64   `json:"failed"`
	Cancelled     int64   `json:"cancelled"`
	Rejected      int64   `json:"rejected"`
	RejectedShare float64 `json:"rejected_share"`
	Dropped       int64   `json:"dropped"`
	PeakWorkers   int     `json:"peak_workers"`
	PeakQueue     int     `json:"peak_queue"`
	PeakOrphans   int     `json:"peak_orphans"`
	Orphaned      int64   `json:"orphaned"`
	OrphanTime    Millis  `json:"orphan_ms"`
	QueueWaitMean Millis  `json:"queue_wait_mean_ms"`
	QueueWaitP99  Millis  `json:"queue_wait_p99_ms"`
}

// A CommandReport counts a command's calls.
type CommandReport struct {
	Calls         int64          `json:"calls"`
	Outcomes      watch.Outcomes `json:"outcomes"`
	Fallbacks     int64          `json:"fallbacks"`
	BreakerOpened int64          `json:"breaker_opened"`
}

// A BackendReport counts a backend's requests.
type BackendReport struct {
	Requests       int64 `json:"requests"`
	PeakConcurrent int   `json:"peak_concurrent"`
}

// A LoaderReport is a loader's latest run.
type LoaderReport struct {
	Status        watch.LoaderStatus `json:"status"`
	Reason        string             `json:"reason"`
	ItemsRead     int64              `json:"items_read"`
	ItemsQueued   int64              `json:"items_queued"`
	ItemsConsumed int64              `json:"items_consumed"`
	Retries       int64              `json:"retries"`
}

// A CallReport is one call. What never happened is unknown, and null in JSON.
type CallReport struct {
	Load     string              `json:"load"`
	Request  int64               `json:"request"`
	Step     watch.Step          `json:"step"`
	Target   string              `json:"target"`
	Pool     watch.Maybe[string] `json:"pool"`
	At       Millis              `json:"at_ms"`
	Returned watch.Maybe[Millis] `json:"returned_ms"`
	Outcome  watch.Outcome       `json:"outcome"`
	// Attempts is set only for a command of kind resilience4j. Outcome, Why and the work are then the last attempt's.
	Attempts        int                           `json:"attempts,omitzero"`
	Why             string                        `json:"why"`
	Work            watch.Maybe[watch.WorkResult] `json:"work"`
	Started         watch.Maybe[Millis]           `json:"started_ms"`
	Ended           watch.Maybe[Millis]           `json:"ended_ms"`
	Worker          watch.Maybe[string]           `json:"worker"`
	Tenant          watch.Maybe[string]           `json:"tenant"`
	Orphaned        bool                          `json:"orphaned"`
	Fallback        watch.Maybe[watch.Outcome]    `json:"fallback"`
	FallbackStarted watch.Maybe[Millis]           `json:"fallback_started_ms"`
	FallbackWorker  watch.Maybe[string]           `json:"fallback_worker"`
}

// A Sample is one pool at one instant. Active includes Orphans.
type Sample struct {
	At      Millis `json:"at_ms"`
	Pool    string `json:"pool"`
	Workers int    `json:"workers"`
	Active  int    `json:"active"`
	Queued  int    `json:"queued"`
	Orphans int    `json:"orphans"`
}
