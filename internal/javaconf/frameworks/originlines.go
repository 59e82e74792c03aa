package frameworks

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// Lines returns the lines that make the changes in the application's files, and never nil. A change to code or to a
// deployment is a comment that names the file and the line. So is a change to a pool or a command for which the
// application has no key. Any other change, such as to a backend's latency, is left out.
func (o Origin) Lines(changes []watch.Change) []string {
	lines := []string{}
	for _, c := range changes {
		for _, line := range o.linesOf(c, changes) {
			if !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func (o Origin) linesOf(c watch.Change, changes []watch.Change) []string {
	t := o.target(c.Path)
	section, name, _ := c.Path.Split()
	switch {
	case t.isLine() && name == "":
		return []string{fmt.Sprintf("# %s: set %s to %s", t.source, t.noun(), c.Value)}
	case t.isLine():
		return []string{fmt.Sprintf("# %s: set %s of %s to %s", t.source, t.noun(), name, c.Value)}
	case t.table == nil:
		return nil
	}
	var lines []string
	for _, a := range o.assignments(t, c.Value, changes) {
		lines = append(lines, t.line(a))
	}
	if lines == nil && section != watch.BackendSection {
		return []string{fmt.Sprintf("# The application has no key for %s.", c)}
	}
	return lines
}

// nouns has what a person calls each setting that code or a deployment may give.
var nouns = map[string]string{
	"cores":           "the CPU limit",
	"core":            "the core size",
	"max":             "the maximum size",
	"queue":           "the queue capacity",
	"keep_alive":      "the keep-alive time",
	"core_timeout":    "allowCoreThreadTimeOut",
	"when_full":       "the rejection policy",
	"max_wait":        "the longest wait",
	"max_waiters":     "the most waiters",
	"connect_timeout": "the connect timeout",
	"read_timeout":    "the read timeout",
	"wait":            "the timeout",
}

func (t target) noun() string { return cmp.Or(nouns[t.setting], t.setting) }

// commandKeys has the module and the field behind each key of a command of kind resilience4j.
var commandKeys = map[string]struct {
	module *table
	field  string
}{
	"retry.attempts":         {retry, "retry"},
	"retry.backoff":          {retry, "backoff"},
	"retry.multiplier":       {retry, "multiplier"},
	"retry.max_backoff":      {retry, "max_backoff"},
	"breaker.window":         {circuitBreaker, "window"},
	"breaker.volume":         {circuitBreaker, "volume"},
	"breaker.errors":         {circuitBreaker, "errors"},
	"breaker.slow_after":     {circuitBreaker, "slow"},
	"breaker.slow_calls":     {circuitBreaker, "slow_share"},
	"breaker.sleep":          {circuitBreaker, "sleep"},
	"breaker.auto_half_open": {circuitBreaker, "auto_half_open"},
	"breaker.trials":         {circuitBreaker, "trials"},
	"breaker.trial_wait":     {circuitBreaker, "max_half_open"},
	"rate_limit.limit":       {rateLimiter, "limit"},
	"rate_limit.period":      {rateLimiter, "period"},
	"rate_limit.timeout":     {rateLimiter, "max_wait"},
	"timeout":                {timeLimiter, "wait"},
	"permits":                {bulkhead, "max"},
	"max_wait":               {bulkhead, "max_wait"},
}

// field returns the field of the target's table that the setting stands for, or "" if the table has none.
func (t target) field() string {
	isRedis := t.table == redis || t.table == redisBeforeBoot3 // of whose drivers only Jedis has a pool in a scenario
	switch {
	case t.section == watch.CommandSection && slices.Contains(resilience4jModules, t.table):
		if k := commandKeys[t.setting]; k.module == t.table {
			return k.field
		}
		return ""
	case t.setting == "connect_timeout":
		return "connect"
	case t.setting == "connect": // how long the backend takes, which is not the client's to set
		return ""
	case t.setting == "max_waiters":
		return "waiters"
	case isRedis && t.setting == "max":
		return "jedis_max"
	case isRedis && t.setting == "max_wait":
		return "jedis_wait"
	default:
		return t.setting
	}
}

// An assignment is the field of one of a table's keys, and a value as the application's files would have it.
type assignment struct{ field, text string }

var escapeKey = strings.NewReplacer(" ", `\ `, ":", `\:`, "=", `\=`)

// line writes an assignment as a line of a .properties file or, for a bean, of XML.
func (t target) line(a assignment) string {
	k, _ := t.table.keyOf(a.field)
	if t.table.class == "" {
		return escapeKey.Replace(t.source) + "." + k.name + "=" + a.text
	}
	beanID := strings.TrimPrefix(t.source, t.table.class+" ")
	if t.table == taskExecutor {
		return fmt.Sprintf("<!-- %s --> %s=%q", beanID, k.name, a.text)
	}
	return fmt.Sprintf("<!-- %s --> <property name=%q value=%q/>", beanID, k.name, a.text)
}

// assignments returns what gives a target its value in the application, with the other keys that the value needs.
func (o Origin) assignments(t target, value string, changes []watch.Change) []assignment {
	field := t.field()
	n, _ := o.number(t, t.setting, changes)
	k, hasKey := t.table.keyOf(field)
	total, hasTotal := t.table.keyOf("total")
	own := assignment{field, k.unit.format(value)}
	switch {
	case t.table == ribbon && field == "retry":
		return []assignment{{"same_server_retries", "0"}, {"next_server_retries", strconv.Itoa(n - 1)}}
	case t.table == taskExecutor && (field == "core" || field == "max"):
		return []assignment{{"size", o.poolSize(t, changes)}}
	case t.table == feignConnections && field == "max_wait":
		if before, _ := o.text(t, t.setting, nil); before == "forever" { // HttpClient 4 has no such key
			return nil
		}
		return []assignment{{"wait", millis.format(value)}, {"wait_unit", "MILLISECONDS"}}
	case !hasKey:
		return nil
	case slices.Contains(resilience4jModules, t.table):
		return o.resilience4jAssignments(t, k, value, changes)
	case field == "jedis_wait" && value == "forever":
		return []assignment{{field, "-1ms"}}
	case t.table == hystrixCommand && field == "timeout" && value == "forever":
		return []assignment{{"timeout_enabled", "false"}}
	case t.table == hystrixCommand && field == "timeout":
		return []assignment{own, {"timeout_enabled", "true"}}
	case t.table == hystrixPool && field == "max":
		return []assignment{own, {"may_grow", "true"}}
	case hasTotal && field == "max" && float64(n) > total.defaultValue().N:
		return []assignment{{"max", value}, {"total", value}}
	default:
		return []assignment{own}
	}
}

// resilience4jAssignments is assignments for a key of one of Resilience4j's modules.
func (o Origin) resilience4jAssignments(t target, k key, value string, changes []watch.Change) []assignment {
	own := assignment{k.field, k.unit.format(value)}
	if value == "forever" && k.field != "max_half_open" { // only there does 0 mean no limit
		own.text = "365d"
	}
	// ofRetry returns the value that the scenario has for a key of the same retry, which is a command's or a step.
	ofRetry := func(field string, changes []watch.Change) string {
		text, _ := o.text(t, strings.TrimSuffix(t.setting, k.field)+field, changes)
		return text
	}
	backoff := func() []assignment { return backoffAssignments(ofRetry("backoff", nil), ofRetry("backoff", changes)) }
	switch k.field {
	case "window":
		if length, err := time.ParseDuration(value); err == nil {
			return []assignment{{"window", fmt.Sprintf("%.0f", length.Seconds())}, {"window_type", "TIME_BASED"}}
		}
		return []assignment{own, {"window_type", "COUNT_BASED"}}
	case "backoff":
		return backoff()
	case "multiplier": // which counts only beside a waitDuration
		return append([]assignment{own, {"grows", "true"}}, backoff()...)
	case "max_backoff": // which counts only beside a multiplier and, if the pauses vary, their factor
		multiplier := assignment{"multiplier", ofRetry("multiplier", changes)}
		return append([]assignment{own, {"grows", "true"}, multiplier}, backoff()...)
	default:
		return []assignment{own}
	}
}

// backoffAssignments returns the keys that change a backoff. Each backoff is a time, or a spread of min and max.
func backoffAssignments(before, after string) []assignment {
	if shortest, longest, isSpread := parseUniform(after); isSpread {
		factor := float64(longest-shortest) / float64(max(longest+shortest, 1))
		return []assignment{
			{"backoff", duration.format(((shortest + longest) / 2).String())},
			{"varies", "true"},
			{"jitter", fmt.Sprintf("%.3g", factor)},
		}
	}
	fixed := []assignment{{"backoff", duration.format(after)}}
	if _, _, wasSpread := parseUniform(before); wasSpread {
		return append(fixed, assignment{"varies", "false"})
	}
	return fixed
}

var uniformSpread = regexp.MustCompile(`^\{\s*min:\s*(\S+?)\s*,\s*max:\s*(\S+?)\s*\}$`)

// parseUniform reads a spread such as {min: 1s, max: 3s}.
func parseUniform(text string) (shortest, longest time.Duration, isSpread bool) {
	ends := uniformSpread.FindStringSubmatch(text)
	if ends == nil {
		return 0, 0, false
	}
	shortest, shortestErr := time.ParseDuration(ends[1])
	longest, longestErr := time.ParseDuration(ends[2])
	return shortest, longest, shortestErr == nil && longestErr == nil
}

// poolSize returns the pool-size of a <task:executor>, which may be a range only if the queue has a limit.
func (o Origin) poolSize(t target, changes []watch.Change) string {
	core, _ := o.number(t, "core", changes)
	most, _ := o.number(t, "max", changes)
	queue, _ := o.number(t, "queue", changes)
	if queue == noLimit {
		return strconv.Itoa(core)
	}
	return fmt.Sprintf("%d-%d", core, most)
}
