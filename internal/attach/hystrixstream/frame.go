package hystrixstream

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

const (
	commandType = "HystrixCommand"
	poolType    = "HystrixThreadPool"
)

// A frame is one command or one pool. Turbine sums every number over ReportingHosts,
// and joins the values of anything else on which its hosts differ.
type frame struct {
	Type, Name, Group, ThreadPool, DeleteData anyText
	ReportingHosts                            number

	CurrentActiveCount, CurrentPoolSize, CurrentCorePoolSize, CurrentMaximumPoolSize number
	CurrentQueueSize, CurrentTaskCount, CurrentCompletedTaskCount                    number

	CurrentConcurrentExecutionCount                                                  number
	RollingCountSuccess, RollingCountFailure, RollingCountTimeout                    number
	RollingCountThreadPoolRejected, RollingCountSemaphoreRejected                    number
	RollingCountShortCircuited, RollingCountBadRequests, RollingCountFallbackSuccess number
	IsCircuitBreakerOpen                                                             anyText

	Isolation      anyText `json:"propertyValue_executionIsolationStrategy"`
	PoolKey        anyText `json:"propertyValue_executionIsolationThreadPoolKeyOverride"`
	Timeout        setting `json:"propertyValue_executionIsolationThreadTimeoutInMilliseconds"`
	Permits        setting `json:"propertyValue_executionIsolationSemaphoreMaxConcurrentRequests"`
	Window         setting `json:"propertyValue_metricsRollingStatisticalWindowInMilliseconds"`
	ForcedOpen     anyText `json:"propertyValue_circuitBreakerForceOpen"`
	ForcedClosed   anyText `json:"propertyValue_circuitBreakerForceClosed"`
	BreakerEnabled anyText `json:"propertyValue_circuitBreakerEnabled"`
}

// anyText is the text of a JSON value of any type.
type anyText string

func (t *anyText) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(t)) != nil {
		*t = anyText(data)
	}
	return nil
}

// trueOnAnyHost reports whether any host says true.
func (t anyText) trueOnAnyHost() bool { return strings.Contains(string(t), "true") }

// A number is unknown if it is absent, or anything but a count.
type number watch.Maybe[int]

func (n *number) UnmarshalJSON(data []byte) error {
	const maxExactFloat = 1 << 53
	var value float64
	if json.Unmarshal(data, &value) == nil && string(data) != "null" && value >= 0 && value <= maxExactFloat {
		*n = number(watch.Known(int(value)))
	}
	return nil
}

func (n number) count() watch.Maybe[int] { return watch.Maybe[int](n) }

func (n number) total() watch.Maybe[int64] {
	return watch.Maybe[int64]{Value: int64(n.Value), Known: n.Known}
}

// A setting is a number that Turbine 1 sums over its hosts like any other, and that Turbine 2 gives
// for one host, in quotes. It is unknown if Turbine 2's hosts differ.
type setting struct {
	number
	ofOneHost bool
}

func (s *setting) UnmarshalJSON(data []byte) error {
	var quoted string
	if json.Unmarshal(data, &quoted) == nil {
		s.ofOneHost = true
		data = []byte(quoted)
	}
	return s.number.UnmarshalJSON(data)
}

func (f *frame) key() string { return string(f.Type + " " + f.Name) }

func (f *frame) hosts() int { return max(f.ReportingHosts.Value, 1) }

// perHost returns one host's value of a setting in milliseconds.
func (f *frame) perHost(millis setting) time.Duration {
	if millis.ofOneHost {
		return time.Duration(millis.Value) * time.Millisecond
	}
	return time.Duration(millis.Value/f.hosts()) * time.Millisecond
}

// ofAllHosts returns the sum of a limit, which can be compared with the frame's counts.
func (f *frame) ofAllHosts(limit setting) watch.Maybe[int] {
	sum := limit.count()
	if limit.ofOneHost {
		sum.Value *= f.hosts()
	}
	return sum
}

// pool leaves the queue's limit unknown: the stream has the threshold, but not whether there is a queue.
func (f *frame) pool() watch.Pool {
	return watch.Pool{
		Name:      string(f.Name),
		Kind:      watch.HystrixKind,
		Suspected: true,
		Core:      f.CurrentCorePoolSize.count(),
		Max:       f.CurrentMaximumPoolSize.count(),
		Ceiling:   f.CurrentMaximumPoolSize.count(),
		Size:      f.CurrentPoolSize.count(),
		Active:    f.CurrentActiveCount.count(),
		Queued:    f.CurrentQueueSize.count(),
		Submitted: f.CurrentTaskCount.total(),
		Completed: f.CurrentCompletedTaskCount.total(),
	}
}

func (f *frame) command() watch.Command {
	command := watch.Command{
		Name:      string(f.Name),
		Running:   f.CurrentConcurrentExecutionCount.count(),
		Timeout:   watch.Maybe[time.Duration]{Value: f.perHost(f.Timeout), Known: f.Timeout.Known},
		Window:    f.perHost(f.Window),
		Outcomes:  watch.Maybe[watch.Outcomes]{Value: f.outcomes(), Known: f.RollingCountSuccess.Known},
		Fallbacks: f.RollingCountFallbackSuccess.total(),
		Breaker:   f.breaker(),
	}
	usesSemaphore := f.Isolation != "" && !strings.Contains(string(f.Isolation), "THREAD")
	if usesSemaphore {
		command.Permits = f.ofAllHosts(f.Permits)
	} else {
		command.Pool = string(cmp.Or(f.ThreadPool, f.PoolKey, f.Group))
	}
	return command
}

func (f *frame) outcomes() watch.Outcomes {
	return watch.Outcomes{
		Success:        int64(f.RollingCountSuccess.Value),
		Failure:        int64(f.RollingCountFailure.Value),
		Timeout:        int64(f.RollingCountTimeout.Value),
		Rejected:       int64(f.RollingCountThreadPoolRejected.Value + f.RollingCountSemaphoreRejected.Value),
		BadRequest:     int64(f.RollingCountBadRequests.Value),
		ShortCircuited: int64(f.RollingCountShortCircuited.Value),
	}
}

func (f *frame) breaker() watch.BreakerState {
	switch {
	case f.IsCircuitBreakerOpen == "":
		return ""
	case f.BreakerEnabled != "" && !f.BreakerEnabled.trueOnAnyHost():
		return watch.BreakerDisabled
	case f.ForcedOpen.trueOnAnyHost():
		return watch.BreakerForcedOpen
	case f.ForcedClosed.trueOnAnyHost():
		return watch.BreakerForcedClosed
	case f.IsCircuitBreakerOpen.trueOnAnyHost():
		return watch.BreakerOpen
	default:
		return watch.BreakerClosed
	}
}
