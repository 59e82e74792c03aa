// Package meters turns the metrics that libraries publish into pools and commands.
//
// [Snapshot] does that for the samples of one process, by the table in families.go. An [Endpoint]
// is the probe of a Prometheus page, and packages actuator and fleet call Snapshot with samples of their own.
package meters

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/prometheus/common/model"

	"github.com/pooltop/pooltop/engine/watch"
)

// Snapshot returns the pools and commands in one process's samples, sorted by name. Each pool gets a name of its own.
func Snapshot(samples model.Vector) watch.Snapshot {
	snapshot := watch.Snapshot{Capabilities: &watch.Capabilities{}}
	snapshot.Footprint.Cores = coresIn(samples)
	nameCounts := map[string]int{}
	bulkheads := map[string]string{}
	for _, e := range gather(samples) {
		if e.family.kind == "" {
			snapshot.Commands = append(snapshot.Commands, e.command())
			continue
		}
		if watch.IsTimerPool(e.name) { // which is the engine's own, and not the application's
			continue
		}
		pool := e.pool()
		if nameCounts[pool.Name] > 0 {
			pool.Name += " (" + strings.Trim(e.family.prefix, "_") + ")"
		}
		nameCounts[pool.Name]++
		if count := nameCounts[pool.Name]; count > 1 {
			pool.Name += fmt.Sprintf(" (%d)", count)
		}
		snapshot.Pools = append(snapshot.Pools, pool)
		if e.family.resilience4j {
			bulkheads[e.name] = pool.Name
		}
	}
	linkBulkheads(&snapshot, bulkheads)
	InferOrphans(&snapshot)
	return snapshot
}

// gather collects the samples of each pool or command into an entry, and sorts the entries.
func gather(samples model.Vector) []*entry {
	entries := map[entryKey]*entry{}
	for _, sample := range samples {
		metric := sample.Metric
		f, shortName := lookUp(string(metric[model.MetricNameLabel]))
		if f == nil || math.IsNaN(float64(sample.Value)) {
			continue
		}
		metricRole := f.roleOf(shortName, metric)
		if metricRole == 0 {
			continue
		}
		name := strings.Trim(libraryLabel(metric, f.nameLabels...), `"`) // Tomcat quotes its names
		key := entryKey{
			family:      f,
			name:        cmp.Or(name, f.defaultName, "unnamed"),
			otherLabels: ProcessLabels(metric).Fingerprint(),
		}
		if entries[key] == nil {
			entries[key] = &entry{entryKey: key, values: map[role]float64{}}
		}
		e := entries[key]
		e.values[metricRole] = float64(sample.Value)
		e.kind = cmp.Or(watch.PoolKind(libraryLabel(metric, f.kindLabel)), f.kind)
		e.poolName = cmp.Or(libraryLabel(metric, f.poolLabel), e.poolName)
	}
	return slices.SortedFunc(maps.Values(entries), func(a, b *entry) int {
		return cmp.Or(
			cmp.Compare(a.name, b.name),
			cmp.Compare(a.family.prefix, b.family.prefix),
			cmp.Compare(a.kind, b.kind),
			cmp.Compare(a.otherLabels, b.otherLabels),
		)
	})
}

// InferOrphans counts the orphans of Hystrix's pools. A command stops counting a call that times
// out, while the command's pool goes on counting the worker, so the orphans are the difference.
func InferOrphans(snapshot *watch.Snapshot) {
	running := map[string]int{}
	uncounted := map[string]bool{} // the pools of which some command has no count
	for _, command := range snapshot.Commands {
		running[command.Pool] += command.Running.Value
		if !command.Running.Known {
			uncounted[command.Pool] = true
		}
	}
	for i := range snapshot.Pools {
		pool := &snapshot.Pools[i]
		calls, hasCommands := running[pool.Name]
		if hasCommands && pool.Suspected && pool.Active.Known && !uncounted[pool.Name] {
			pool.Orphans = watch.Known(max(pool.Active.Value-calls, 0))
		}
	}
}
