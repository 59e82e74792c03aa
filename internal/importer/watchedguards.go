package importer

import (
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/setting"
)

// guardsOn returns the Resilience4j command whose bulkhead a watched pool is, or nil. A dump shows no commands, but
// it does show a bulkhead by the names of its threads.
func guardsOn(s *watch.Snapshot, p *watch.Pool) *watch.Command {
	isOnPool := func(c watch.Command) bool { return c.IsResilience4j() && c.Pool == p.Name }
	if i := slices.IndexFunc(s.Commands, isOnPool); i >= 0 {
		return &s.Commands[i]
	}
	name, hasThreadPrefix := strings.CutPrefix(p.Name, "bulkhead-")
	if p.Kind == watch.BulkheadKind || hasThreadPrefix && p.Kind == watch.JDKKind {
		return &watch.Command{Name: name, Kind: watch.Resilience4jCommand, Pool: p.Name}
	}
	return nil
}

// addWatchedBulkhead adds the command whose bulkhead a pool is, and for a thread-pool bulkhead that pool too.
// It returns the command's name in the file. perSecond is the rate of the command's calls.
func addWatchedBulkhead(file *scenarioFile, p *watch.Pool, c *watch.Command, perSecond float64) string {
	isSemaphore := p.Kind == watch.BorrowKind
	var bulkhead string
	if isSemaphore {
		bulkhead = seenOrGuessed("permits", watch.Maybe[int]{Value: p.Max.Value, Known: p.Max.Value > 0}, 25)
	} else {
		asBulkhead := *p
		asBulkhead.Kind = watch.BulkheadKind
		name := strings.TrimPrefix(p.Name, "bulkhead-") // which its workers' names get back
		bulkhead = "pool: " + file.add(entry{
			section: watch.PoolSection, part: p, name: name, settings: watchedPoolSettings(&asBulkhead),
		})
	}
	settings := append([]string{seen("kind", c.Kind), bulkhead}, watchedLayers(c, perSecond)...)
	switch {
	case isSemaphore: // whose time limiter would never fire
	case c.Timeout.Known:
		settings = append(settings, seen("timeout", setting.Time.Format(c.Timeout.Value)))
	case c.Timeouts.Known:
		settings = append(settings, unseenSettings("timeout: 1s"))
	case p.Orphans.Value > 0:
		settings = append(settings, guessed("timeout", time.Second))
	}
	return file.add(entry{section: watch.CommandSection, part: c, name: c.Name, settings: settings})
}

// addPoollessGuards adds a backend, a command and a load for guards that have no pool as their bulkhead.
func addPoollessGuards(file *scenarioFile, c *watch.Command) {
	add := func(section watch.Section, settings ...string) string {
		return file.add(entry{section: section, part: c, name: c.Name, settings: settings})
	}
	perSecond := max(float64(c.Running.Value), usualShare) / UsualLatency.Seconds()
	settings := []string{seen("kind", c.Kind)}
	if c.Permits.Value > 0 {
		settings = append(settings, seen("permits", c.Permits.Value))
	}
	steps := []string{"- http: " + add(watch.BackendSection, guessed("latency", UsualLatency))}
	steps = wrapIn(steps, "command: "+add(watch.CommandSection, append(settings, watchedLayers(c, perSecond)...)...))
	add(watch.LoadSection, loadSettings(guessed("rate", rateText(perSecond)), steps)...)
}

// watchedLayers returns the lines for the retry, the breaker and the rate limiter, where those were seen.
func watchedLayers(c *watch.Command, perSecond float64) (lines []string) {
	switch {
	case c.Attempts > 0:
		lines = append(lines, "retry:", "  "+seen("attempts", c.Attempts))
	case c.Retries.Known:
		lines = append(lines, unseenSettings("retry: {}"))
	}
	lines = append(lines, watchedBreaker(c)...)
	switch limiter := c.RateLimit; {
	case limiter.Limit > 0:
		lines = append(lines, "rate_limit:", "  "+seen("limit", limiter.Limit), "  "+seen("period", limiter.Period))
	case limiter.Available.Known:
		limit := max(limiter.Available.Value, int(2*perSecond)+1) // a guess must not be what fails the calls
		lines = append(lines, commented("rate_limit:", "seen"),
			"  "+guessed("limit", limit), "  "+guessed("period", time.Second))
	}
	return lines
}

// forcedModes has the mode that each state shows a breaker to be in, if that is not auto.
var forcedModes = map[watch.BreakerState]string{
	watch.BreakerForcedOpen: "open", watch.BreakerForcedClosed: "closed", watch.BreakerDisabled: "disabled",
}

func watchedBreaker(c *watch.Command) []string {
	if c.Breaker == "" || c.Breaker == watch.NoBreaker {
		return nil
	}
	var settings []string
	if mode := forcedModes[c.Breaker]; mode != "" {
		settings = append(settings, seen("mode", mode))
	}
	if c.Health.SlowAfter > 0 {
		settings = append(settings, seen("slow_after", setting.Time.Format(c.Health.SlowAfter)))
	}
	if settings == nil {
		return []string{unseenSettings("breaker: {}")}
	}
	return append([]string{unseenSettings("breaker:")}, indented(settings)...)
}

// unseenSettings comments on a layer that the process has, but whose settings it does not publish.
func unseenSettings(line string) string {
	return commented(line, "seen; the library's defaults are a guess")
}
