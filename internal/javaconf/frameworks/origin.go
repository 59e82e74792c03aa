package frameworks

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// An Origin turns changes to an imported scenario back into the application's own keys.
type Origin struct {
	// Source returns where an entry of the scenario, such as pools.orders, or a setting of the entry came from. That is
	// the application's block of keys, or FILE:LINE for what no key gives, or "" if the scenario does not say.
	Source func(watch.Path) string
	// Settings are the scenario's settings before any change.
	Settings []watch.Setting
}

// A target is a setting of the scenario, and the place in the application that it came from.
type target struct {
	section watch.Section
	entry   watch.Path
	// setting is the key within the entry, such as breaker.sleep.
	setting string
	// source is a block or FILE:LINE. It is empty if the setting did not come from the application.
	source string
	// table is nil unless source is a block.
	table *table
}

// target takes the source of a setting itself, else of its layer, such as a command's breaker, else of its entry.
func (o Origin) target(setting watch.Path) target {
	section, name, key := setting.Split()
	if section == "" {
		key = strings.ToLower(string(setting))
		return target{setting: key, source: o.Source(watch.Path(key))}
	}
	if key == "" {
		return target{}
	}
	t := target{section: section, entry: section.Entry(name), setting: strings.ToLower(key)}
	layer, _, _ := strings.Cut(t.setting, ".")
	t.source = cmp.Or(o.Source(t.entry.Key(t.setting)), o.Source(t.entry.Key(layer)), o.Source(t.entry))
	t.table = tableOfBlock(t.source)
	return t
}

var endsInLineNumber = regexp.MustCompile(`:\d+$`)

// isLine reports whether the target's source is a line of code, or of a deployment.
func (t target) isLine() bool { return t.table == nil && endsInLineNumber.MatchString(t.source) }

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

// text returns a setting of the target's entry after some changes. isSet is false if the setting has its default.
func (o Origin) text(t target, key string, changes []watch.Change) (text string, isSet bool) {
	setting := t.entry.Key(key)
	if i := slices.IndexFunc(changes, isChangeOf(setting)); i >= 0 {
		return changes[i].Value, true
	}
	if i := slices.IndexFunc(o.Settings, func(s watch.Setting) bool { return s.Path == setting }); i >= 0 {
		return o.Settings[i].Value, !o.Settings[i].Default
	}
	return "", false
}

// number is text for a count. It returns noLimit if the setting is not a number.
func (o Origin) number(t target, key string, changes []watch.Change) (n int, isSet bool) {
	text, isSet := o.text(t, key, changes)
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
	if t.source == "" {
		return nil
	}
	value, _ := o.text(t, t.setting, nil)
	var others []watch.Path
	for _, s := range o.Settings {
		other := o.target(s.Path)
		isSameKey := other.source == t.source && other.setting == t.setting && other.entry != t.entry
		// A line in a method that is called twice may give two values.
		if isSameKey && (!t.isLine() || s.Value == value) {
			others = append(others, s.Path)
		}
	}
	return others
}

// Allows returns an error that says why the application could not make some changes together, or nil if it could.
func (o Origin) Allows(changes []watch.Change) error {
	for _, c := range changes {
		t := o.target(c.Path)
		if t.table == hikari && t.setting == "max_wait" {
			wait, _ := time.ParseDuration(c.Value) // forever parses as 0, which Hikari allows
			if wait > 0 && wait.Milliseconds() < leastHikariWait {
				return fmt.Errorf("%s=%s: Hikari does not start with less than %dms", c.Path, c.Value, leastHikariWait)
			}
		}
		for _, other := range o.sharingKeyWith(c.Path) {
			if slices.ContainsFunc(changes, isChangeOf(other)) {
				return fmt.Errorf("%s and %s are one key, under %s; vary one setting, and both will change",
					c.Path, other, t.source)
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
	if t.source == "" {
		return "", 0
	}
	core, _ := o.number(t, "core", changes)
	most, maxIsSet := o.number(t, "max", changes)
	queue, _ := o.number(t, "queue", changes)
	hasHystrixQueue := t.table == hystrixPool && queue > 0 && queue != noLimit
	shouldGrow := maxIsSet && most > core
	switch {
	case t.setting == "core" && maxIsSet && core > most:
		return "max", core
	case hasHystrixQueue && shouldGrow && (t.setting == "queue" || t.setting == "max"):
		return "threshold", queue + 1 // the queue must be able to overflow
	case hasHystrixQueue && t.setting == "queue":
		return "threshold", queue
	default:
		return "", 0
	}
}
