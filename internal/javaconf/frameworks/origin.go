package frameworks

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// An Origin turns changes to an imported scenario back into the application's own keys.
type Origin struct {
	// Block returns the application's block that an entry of the scenario, such as pools.orders, came from, or "".
	Block func(entry watch.Path) string
	// Settings are the scenario's settings before any change.
	Settings []watch.Setting
}

// A target is a setting of the scenario, and the place in the application that it came from.
type target struct {
	entry        watch.Path
	field, block string
	// table is nil if the setting did not come from the application.
	table *table
}

// noLimit is Integer.MAX_VALUE, which is how Java says that a size has no limit.
const noLimit = math.MaxInt32

func (o Origin) target(setting watch.Path) target {
	section, name, key := setting.Split()
	if section == "" || key == "" {
		return target{}
	}
	entry := section.Entry(name)
	block := o.Block(entry)
	return target{entry: entry, field: strings.ToLower(key), block: block, table: tableOfBlock(block)}
}

// tableOfBlock returns the table of a block, or nil. The block of a bean is its class, a space, and its ID.
func tableOfBlock(block string) *table {
	matches := func(pattern string) bool {
		matched, _ := path.Match(pattern, block) // the tables' patterns are well formed
		return matched
	}
	tables, beanTables := allTables()
	for _, t := range tables {
		if slices.ContainsFunc(slices.Concat(t.blocks, t.boot3Blocks), matches) {
			return t
		}
	}
	for _, t := range beanTables {
		if matches(t.class + " " + wildcard) {
			return t
		}
	}
	return nil
}

// number returns a setting of the target's entry after some changes, or noLimit if that setting is not a number.
// isSet is false if the setting has its default.
func (o Origin) number(t target, field string, changes []watch.Change) (n int, isSet bool) {
	setting := t.entry.Key(field)
	var text string
	if i := slices.IndexFunc(o.Settings, func(s watch.Setting) bool { return s.Path == setting }); i >= 0 {
		text = o.Settings[i].Value
		isSet = !o.Settings[i].Default
	}
	if i := slices.IndexFunc(changes, isChangeOf(setting)); i >= 0 {
		text = changes[i].Value
		isSet = true
	}
	n, err := strconv.Atoi(text)
	if err != nil {
		return noLimit, isSet
	}
	return n, isSet
}

func isChangeOf(setting watch.Path) func(watch.Change) bool {
	return func(c watch.Change) bool { return c.Path.EqualFold(setting) }
}

// sharingKeyWith returns the other settings that come from the same key of the application as setting does.
func (o Origin) sharingKeyWith(setting watch.Path) []watch.Path {
	t := o.target(setting)
	if t.table == nil {
		return nil
	}
	var others []watch.Path
	for _, s := range o.Settings {
		other := o.target(s.Path)
		if other.block == t.block && other.field == t.field && other.entry != t.entry {
			others = append(others, s.Path)
		}
	}
	return others
}

// Allows returns an error that says why the application could not make some changes together, or nil if it could.
func (o Origin) Allows(changes []watch.Change) error {
	for _, c := range changes {
		t := o.target(c.Path)
		if t.table == hikari && t.field == "max_wait" {
			wait, _ := time.ParseDuration(c.Value) // forever parses as 0, which Hikari allows
			if wait > 0 && wait.Milliseconds() < leastHikariWait {
				return fmt.Errorf("%s=%s: Hikari does not start with less than %dms", c.Path, c.Value, leastHikariWait)
			}
		}
		for _, other := range o.sharingKeyWith(c.Path) {
			if slices.ContainsFunc(changes, isChangeOf(other)) {
				return fmt.Errorf("%s and %s are one key, under %s; name one, and both will change",
					c.Path, other, t.block)
			}
		}
	}
	return nil
}

// Complete returns the changes, and the further changes that they bring or need. Settings that come from one key
// change together, a core needs a max that is no smaller, and a Hystrix queue needs its threshold.
func (o Origin) Complete(changes []watch.Change) []watch.Change {
	all := slices.Clone(changes)
	for _, c := range changes {
		for _, other := range o.sharingKeyWith(c.Path) {
			all = append(all, watch.Change{Path: other, Value: c.Value})
		}
	}
	for _, c := range slices.Clone(all) {
		t := o.target(c.Path)
		field, n := o.companion(t, all)
		if field != "" && !slices.ContainsFunc(all, isChangeOf(t.entry.Key(field))) {
			all = append(all, watch.Change{Path: t.entry.Key(field), Value: strconv.Itoa(n)})
		}
	}
	return all
}

// companion returns the field of the same entry that must change with a target, and its value. The field is "" if no
// other must change.
func (o Origin) companion(t target, changes []watch.Change) (field string, n int) {
	if t.table == nil {
		return "", 0
	}
	core, _ := o.number(t, "core", changes)
	most, maxIsSet := o.number(t, "max", changes)
	queue, _ := o.number(t, "queue", changes)
	hasHystrixQueue := t.table == hystrixPool && queue > 0 && queue != noLimit
	shouldGrow := maxIsSet && most > core
	switch {
	case t.field == "core" && maxIsSet && core > most:
		return "max", core
	case hasHystrixQueue && shouldGrow && (t.field == "queue" || t.field == "max"):
		return "threshold", queue + 1 // the queue must be able to overflow
	case hasHystrixQueue && t.field == "queue":
		return "threshold", queue
	default:
		return "", 0
	}
}

// Lines returns the lines that make the changes in the application's files. It leaves out a change that the
// application has no key for, and never returns nil.
func (o Origin) Lines(changes []watch.Change) []string {
	lines := []string{}
	for _, c := range changes {
		t := o.target(c.Path)
		if t.table == nil {
			continue
		}
		for _, a := range o.assignments(t, c.Value, changes) {
			line := t.line(a)
			if !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// An assignment is the field of one of a table's keys, and a value as the application's files would have it.
type assignment struct{ field, text string }

var escapeKey = strings.NewReplacer(" ", `\ `, ":", `\:`, "=", `\=`)

// line writes an assignment as a line of a .properties file or, for a bean, of XML.
func (t target) line(a assignment) string {
	k, _ := t.table.keyOf(a.field)
	if t.table.class == "" {
		return escapeKey.Replace(t.block) + "." + k.name + "=" + a.text
	}
	beanID := strings.TrimPrefix(t.block, t.table.class+" ")
	if t.table == taskExecutor {
		return fmt.Sprintf("<!-- %s --> %s=%q", beanID, k.name, a.text)
	}
	return fmt.Sprintf("<!-- %s --> <property name=%q value=%q/>", beanID, k.name, a.text)
}

// assignments returns what gives a target its value in the application, with the other keys that the value needs.
func (o Origin) assignments(t target, value string, changes []watch.Change) []assignment {
	n, _ := o.number(t, t.field, changes)
	k, hasKey := t.table.keyOf(t.field)
	total, hasTotal := t.table.keyOf("total")
	own := assignment{t.field, k.unit.format(value)}
	switch {
	case t.table == ribbon && t.field == "retry":
		return []assignment{{"same_server_retries", "0"}, {"next_server_retries", strconv.Itoa(n - 1)}}
	case t.table == taskExecutor && (t.field == "core" || t.field == "max"):
		return []assignment{{"size", o.poolSize(t, changes)}}
	case !hasKey:
		return nil
	case t.table == hystrixCommand && t.field == "timeout" && value == "forever":
		return []assignment{{"timeout_enabled", "false"}}
	case t.table == hystrixCommand && t.field == "timeout":
		return []assignment{own, {"timeout_enabled", "true"}}
	case t.table == hystrixPool && t.field == "max":
		return []assignment{own, {"may_grow", "true"}}
	case hasTotal && t.field == "max" && float64(n) > total.defaultValue().N:
		return []assignment{{"max", value}, {"total", value}}
	default:
		return []assignment{own}
	}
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
