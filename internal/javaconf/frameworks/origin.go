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
	// Block returns the one that an entry, such as pools.orders, came from, or "".
	Block    func(entry watch.Path) string
	Settings []watch.Setting
}

// A target is a scenario's setting, and where it came from.
type target struct {
	entry        watch.Path
	field, block string
	table        *table
}

var beanTables = []*table{executorBean, taskExecutor, connectionManager, clientBuilder, requestConfig, requestFactory}

func (o Origin) target(setting watch.Path) target {
	section, name, key := setting.Split()
	if section == "" || key == "" {
		return target{}
	}
	t := target{entry: section.Entry(name), field: strings.ToLower(key)}
	t.block = o.Block(t.entry)
	for _, table := range slices.Concat(tables, beanTables) {
		if slices.ContainsFunc(slices.Concat(table.blocks, table.onBoot3, []string{table.subject + " *"}), func(pattern string) bool {
			matches, _ := path.Match(pattern, t.block) // the patterns are sound
			return matches
		}) {
			t.table = table
			break
		}
	}
	return t
}

// value returns a number of the target's entry, as the changes leave it.
func (o Origin) value(t target, field string, changes []watch.Change) (n int, given bool) {
	setting, text := t.entry.Key(field), ""
	if i := slices.IndexFunc(o.Settings, func(s watch.Setting) bool { return s.Path == setting }); i >= 0 {
		text, given = o.Settings[i].Value, !o.Settings[i].Default
	}
	if i := slices.IndexFunc(changes, named(setting)); i >= 0 {
		text, given = changes[i].Value, true
	}
	if n, err := strconv.Atoi(text); err == nil {
		return n, given
	}
	return math.MaxInt32, given
}

func named(setting watch.Path) func(watch.Change) bool {
	return func(c watch.Change) bool { return c.Path.EqualFold(setting) }
}

// twins returns the other settings that come from the same key of the application.
func (o Origin) twins(setting watch.Path) (others []watch.Path) {
	t := o.target(setting)
	for _, s := range o.Settings {
		if other := o.target(s.Path); t.table != nil && other.block == t.block && other.field == t.field && other.entry != t.entry {
			others = append(others, s.Path)
		}
	}
	return others
}

// Allows reports why the application could not make some changes together, or nil.
func (o Origin) Allows(changes []watch.Change) error {
	for _, c := range changes {
		t := o.target(c.Path)
		if wait, _ := time.ParseDuration(c.Value); t.table == hikari && t.field == "max_wait" && wait > 0 && wait.Milliseconds() < leastHikariWait {
			return fmt.Errorf("%s=%s: Hikari does not start with less than %dms", c.Path, c.Value, leastHikariWait)
		}
		for _, twin := range o.twins(c.Path) {
			if slices.ContainsFunc(changes, named(twin)) {
				return fmt.Errorf("%s and %s are one key, under %s; name one, and both will change", c.Path, twin, t.block)
			}
		}
	}
	return nil
}

// Complete adds to some changes those that they bring or need: settings that are one key
// change together, a core needs a max that is no smaller, and a Hystrix queue its threshold.
func (o Origin) Complete(changes []watch.Change) []watch.Change {
	all := slices.Clone(changes)
	for _, c := range changes {
		for _, twin := range o.twins(c.Path) {
			all = append(all, watch.Change{Path: twin, Value: c.Value})
		}
	}
	for _, c := range all {
		t := o.target(c.Path)
		add := func(field string, n int) {
			if setting := t.entry.Key(field); !slices.ContainsFunc(all, named(setting)) {
				all = append(all, watch.Change{Path: setting, Value: strconv.Itoa(n)})
			}
		}
		core, _ := o.value(t, "core", all)
		most, bounded := o.value(t, "max", all)
		queue, _ := o.value(t, "queue", all)
		grows := bounded && most > core
		switch {
		case t.table == nil:
		case t.field == "core" && bounded && core > most:
			add("max", core)
		case t.table != hystrixPool || queue <= 0 || queue == math.MaxInt32:
		case grows && (t.field == "queue" || t.field == "max"):
			add("threshold", queue+1)
		case t.field == "queue":
			add("threshold", queue)
		}
	}
	return all
}

// Lines returns the application's lines for the changes that have any. It is never nil.
func (o Origin) Lines(changes []watch.Change) []string {
	lines := []string{}
	for _, c := range changes {
		t := o.target(c.Path)
		if t.table == nil {
			continue
		}
		for _, setting := range o.settings(t, c.Value, changes) {
			line := keyEscapes.Replace(t.block) + "." + setting[0] + "=" + setting[1]
			if class, id, isBean := strings.Cut(t.block, " "); slices.Contains(beanTables, t.table) && isBean {
				line = fmt.Sprintf("<!-- %s --> <property name=%q value=%q/>", id, setting[0], setting[1])
				if class == taskExecutor.subject {
					line = fmt.Sprintf("<!-- %s --> %s=%q", id, setting[0], setting[1])
				}
			}
			if !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

var keyEscapes = strings.NewReplacer(" ", `\ `, ":", `\:`, "=", `\=`)

// settings returns the keys and values for one change, with the companions that they need.
func (o Origin) settings(t target, value string, changes []watch.Change) [][2]string {
	name := func(field string) string { k, _ := t.table.key(field); return k.name }
	n, _ := o.value(t, t.field, changes)
	k, known := t.table.key(t.field)
	switch total, pooled := t.table.key("total"); {
	case t.table == ribbon && t.field == "retry":
		return [][2]string{{name("same"), "0"}, {name("next"), strconv.Itoa(n - 1)}}
	case t.table == taskExecutor && (t.field == "core" || t.field == "max"):
		core, _ := o.value(t, "core", changes)
		most, _ := o.value(t, "max", changes)
		if queue, _ := o.value(t, "queue", changes); queue == math.MaxInt32 {
			return [][2]string{{name("size"), strconv.Itoa(core)}}
		}
		return [][2]string{{name("size"), fmt.Sprintf("%d-%d", core, most)}}
	case !known:
		return nil
	case t.table == hystrixCommand && t.field == "timeout":
		if value == "forever" {
			return [][2]string{{name("timed"), "false"}}
		}
		return [][2]string{{k.name, k.unit.format(value)}, {name("timed"), "true"}}
	case t.table == hystrixPool && t.field == "max":
		return [][2]string{{k.name, k.unit.format(value)}, {name("grows"), "true"}}
	case pooled && t.field == "max" && float64(n) > total.byDefault().N:
		return [][2]string{{k.name, value}, {total.name, value}}
	default:
		return [][2]string{{k.name, k.unit.format(value)}}
	}
}

// format writes a scenario's value in this unit.
func (u unit) format(value string) string {
	d, err := time.ParseDuration(value)
	switch {
	case value == "forever":
		return "0"
	case value == unbounded:
		return strconv.Itoa(math.MaxInt32)
	case u.millis == 0 || err != nil:
		return strings.TrimSuffix(value, "%")
	case u.expected == duration.expected:
		return fmt.Sprint(d.Milliseconds(), "ms")
	default:
		return fmt.Sprintf("%.0f", math.Ceil(float64(d)/float64(time.Millisecond)/u.millis))
	}
}
