package setting

import (
	"errors"
	"strconv"
	"time"
)

// Guards points to the settings of one Resilience4j command.
type Guards struct {
	// The fields of a layer that the command lacks are Ineffective.
	HasRetry, HasBreaker, HasRateLimit, HasTimeout, HasPermits bool

	Attempts            *int
	Backoff, MaxBackoff *time.Duration
	Multiplier          *float64

	Window                      *Window
	Volume, Trials              *int
	ErrorPercent, SlowPercent   *float64
	SlowAfter, Sleep, TrialWait *time.Duration
	AutoHalfOpen                *bool
	Mode                        *string

	Limit                *int
	Period, LimitTimeout *time.Duration

	Timeout, MaxWait *time.Duration
	Permits          *int
}

// Fields returns the command's settings, from the outermost layer in.
func (g Guards) Fields() (all []Field) {
	layer := func(exists bool, fields ...Field) {
		for _, f := range fields {
			all = append(all, f.onlyIf(exists))
		}
	}
	layer(g.HasRetry,
		Bind("retry.attempts", PositiveCount, g.Attempts, "How often a call is tried, the first time included."),
		Bind("retry.backoff", FiniteTime, g.Backoff, "The pause before the second attempt."),
		Bind("retry.multiplier", Multiplier, g.Multiplier, "Each pause is the one before times this."),
		Bind("retry.max_backoff", positiveTime, g.MaxBackoff, "The longest pause."))
	layer(g.HasBreaker,
		Bind("breaker.window", window, g.Window, "The results that are judged: a number of calls, or whole seconds."),
		Bind("breaker.volume", PositiveCount, g.Volume, "The fewest results in the window that can open the breaker."),
		Bind("breaker.errors", Share, g.ErrorPercent, "The share of errors that opens the breaker."),
		Bind("breaker.slow_after", Time, g.SlowAfter, "An attempt that takes longer than this is slow."),
		Bind("breaker.slow_calls", Share, g.SlowPercent, "The share of slow attempts that opens the breaker."),
		Bind("breaker.sleep", Time, g.Sleep, "How long the breaker stays open."),
		Bind("breaker.trials", PositiveCount, g.Trials, "How many attempts a half-open breaker lets in."),
		Bind("breaker.trial_wait", Time, g.TrialWait, "How long the breaker may stay half open."),
		Bind("breaker.auto_half_open", Flag, g.AutoHalfOpen, "Whether the end of sleep makes it half open by itself."),
		Bind("breaker.mode", breakerMode, g.Mode, "Overrules the breaker."))
	layer(g.HasRateLimit,
		Bind("rate_limit.limit", PositiveCount, g.Limit, "How many attempts may begin in each period."),
		Bind("rate_limit.period", FiniteTime, g.Period, "The length of a period."),
		Bind("rate_limit.timeout", Time, g.LimitTimeout, "How long an attempt may wait for a period with room."))
	layer(g.HasTimeout,
		Bind(TimeoutKey, positiveTime, g.Timeout, "Limits each attempt, from its admission to the pool."))
	layer(g.HasPermits,
		Bind(PermitsKey, PositiveCount, g.Permits, "The semaphore bulkhead: how many attempts may run at once."),
		Bind("max_wait", Time, g.MaxWait, "How long an attempt waits for a permit."))
	return all
}

// A Window is a number of calls, or else a time.
type Window struct {
	Calls int
	Time  time.Duration
}

var (
	window = NewType(
		Syntax{
			Name:     "window",
			Expected: "a number of calls, or a time such as 10s",
			Schema:   AnyOf(PositiveCount.Schema, FiniteTime.Schema),
		},
		parseWindow, formatWindow)

	positiveTime = NewType(Time.Syntax, parsePositiveTime, formatTime)
)

func parseWindow(text string) (Window, error) {
	calls, err := parseCount(text, 1)
	if !errors.Is(err, ErrUnreadable) {
		return Window{Calls: calls}, err
	}
	length, err := parseFiniteTime(text)
	return Window{Time: length}, err
}

func formatWindow(w Window) string {
	if w.Time > 0 {
		return formatTime(w.Time)
	}
	return strconv.Itoa(w.Calls)
}

func parsePositiveTime(text string) (time.Duration, error) {
	d, err := parseTime(text)
	if err == nil && d == 0 {
		err = errors.New("must be above 0; forever is no limit")
	}
	return d, err
}
