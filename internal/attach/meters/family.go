package meters

import (
	"maps"
	"slices"
	"strings"

	"github.com/prometheus/common/model"

	"github.com/pooltop/pooltop/engine/watch"
)

// A family is the metrics that one library publishes for each of its pools, or for each of its commands.
type family struct {
	// library is for the error about a page that has no family.
	library string
	// prefix begins the name of each of the family's metrics. roles has the rest of each name.
	prefix string
	roles  map[string]role
	// divided has the metrics that a type label divides into several series, with the role of each type.
	divided map[string]map[string]role

	// nameLabels name the pool or the command, and typeLabels divide a metric. Each list has the
	// spellings of one label in the library's versions.
	nameLabels, typeLabels []string
	// defaultName is for a pool that has no name label.
	defaultName string

	// kind is that of the family's pools. It is empty for a family of commands.
	kind watch.PoolKind
	// kindLabel, if the family has one, is the label that overrides kind.
	kindLabel string
	// poolLabel is the label that names a command's pool.
	poolLabel string

	// resilience4j is true for the guards and the bulkheads of Resilience4j, which belong together by their names.
	resilience4j bool

	// unboundedQueue is true if any number of callers may wait, which no metric states.
	unboundedQueue bool
	// growsOnlyWhenFull is true if a pool grows past its core size only once its queue is full.
	growsOnlyWhenFull bool
	// zeroMaxIsUnbounded is true if a maximum of 0 means that there is no limit.
	zeroMaxIsUnbounded bool
}

// lookUp returns the family of a metric's name, and the name without the family's prefix.
// The family is nil for any other metric.
func lookUp(name string) (f *family, shortName string) {
	for _, f := range families {
		if rest, found := strings.CutPrefix(name, f.prefix); found && (f.roles[rest] != 0 || f.divided[rest] != nil) {
			return f, rest
		}
	}
	return nil, ""
}

// roleOf returns the role of one series of a metric, or 0 if the series is of a type that has none.
func (f *family) roleOf(shortName string, series model.Metric) role {
	if byType := f.divided[shortName]; byType != nil {
		return byType[libraryLabel(series, f.typeLabels...)]
	}
	return f.roles[shortName]
}

// libraryNames lists the families' libraries as "A, B or C".
func libraryNames() string {
	var names []string
	for _, f := range families {
		names = append(names, f.library)
	}
	names = slices.Compact(names)
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

// Names returns the name of every metric that describes a pool or a command, sorted.
func Names() []string {
	var names []string
	for _, f := range families {
		for shortName := range f.roles {
			names = append(names, f.prefix+shortName)
		}
		for shortName := range f.divided {
			names = append(names, f.prefix+shortName)
		}
	}
	slices.Sort(names)
	return names
}

// A Meter says how to read one of Micrometer's meters as a metric of a family. Its labels are spelt as in Prometheus.
type Meter struct {
	// Metric is the meter's name in Prometheus.
	Metric string
	// NameLabels are the spellings of the label that names the pool or the command.
	NameLabels []string
	// PoolLabel names a command's pool, and is empty for a pool.
	PoolLabel string
	// Types is empty unless a label divides the meter. It has the values of that label that must be
	// read apart, and TypeLabels has the label's spellings.
	Types, TypeLabels []string
}

// FromMicrometer looks up a meter by Micrometer's name for it, such as executor.pool.size.
// The name in Prometheus also has the meter's unit, and _total if the meter is a counter.
func FromMicrometer(dotted string) (meter Meter, found bool) {
	for _, suffix := range []string{"", "_total", "_threads", "_tasks", "_tasks_total"} {
		metric := PrometheusName(dotted) + suffix
		if f, shortName := lookUp(metric); f != nil {
			return Meter{
				Metric:     metric,
				NameLabels: f.nameLabels,
				PoolLabel:  f.poolLabel,
				Types:      slices.Sorted(maps.Keys(f.divided[shortName])),
				TypeLabels: f.typeLabels,
			}, true
		}
	}
	return Meter{}, false
}

// PrometheusName returns Prometheus's spelling of the name of one of Micrometer's meters or tags.
func PrometheusName(dotted string) string { return strings.ReplaceAll(dotted, ".", "_") }
