package meters

import (
	"slices"

	"github.com/prometheus/common/model"

	"github.com/pooltop/pooltop/engine/watch"
)

// MicrometerCores is Micrometer's own name for the meter of a JVM's processors.
const MicrometerCores = "system.cpu.count"

// CoresMeter is the meter of that name.
var CoresMeter = Meter{Metric: "system_cpu_count"}

// coreCounts are the metrics that say how many cores a process may use: those of Micrometer, OpenTelemetry, Go's
// client and engine/serve. A JVM counts a container's limit, rounded up, and so does Go since version 1.25.
var coreCounts = []string{CoresMeter.Metric, "jvm_cpu_count", "go_sched_gomaxprocs_threads", "pooltop_cpu_cores"}

func isCoreCount(sample *model.Sample) bool {
	return slices.Contains(coreCounts, string(sample.Metric[model.MetricNameLabel]))
}

// coresIn returns the fewest cores that any of a process's samples gives it.
func coresIn(samples model.Vector) (cores watch.Maybe[float64]) {
	const most = 1 << 20
	for _, sample := range samples {
		count := float64(sample.Value)
		if isCoreCount(sample) && count > 0 && count < most && (!cores.Known || count < cores.Value) {
			cores = watch.Known(count)
		}
	}
	return cores
}
