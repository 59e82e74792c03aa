package scenarios

import (
	"iter"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
)

const reportVersion = 1

// Report sums up a run, with its findings and verdicts. It stops a run that has not ended.
// The setting and the value that a finding suggests are a first guess, which has not been tried.
func (r *Run) Report() *Report {
	r.Stop()
	last := r.Snapshot()
	return r.ReportWith(findings.Of(&last))
}

// ReportWith is like Report, but has the caller's findings, by which it also judges the expectations.
func (r *Run) ReportWith(found []watch.Finding) *Report {
	r.Stop()
	last := r.Snapshot()
	report := r.collector.report(&last)
	report.Findings = found
	report.Seed = r.seed
	report.EndedBy = last.Ending.By
	report.Expectations = r.scenario.verdicts(report)
	return report
}

// ReportOf sums up a source other than a Run, such as a recording, from its events and its last
// snapshot. The snapshot must have an Ending.
func ReportOf(last *watch.Snapshot, events iter.Seq[*watch.Event]) *Report {
	col := &collector{badLatencies: histograms{}, okLatencies: histograms{}, queueWaits: histograms{}}
	for e := range events {
		col.countRecorded(e)
	}
	col.countUnfinished(last)
	report := col.report(last)
	report.Findings = findings.Of(last)
	report.EndedBy = last.Ending.By
	return report
}

func (col *collector) report(s *watch.Snapshot) *Report {
	report := &Report{
		Version:      reportVersion,
		Scenario:     s.Name,
		Clock:        s.Clock,
		Elapsed:      millis(s.At),
		Loads:        map[string]LoadReport{},
		Pools:        map[string]PoolReport{},
		Commands:     map[string]CommandReport{},
		Backends:     map[string]BackendReport{},
		Loaders:      map[string]LoaderReport{},
		CPU:          CPUReport{BusyShare: s.CPU.BusyShare()},
		Expectations: []Verdict{},
		Samples:      col.samples,
	}
	for _, l := range s.Loads {
		report.Loads[l.Name] = col.loadReport(l)
	}
	for i := range s.Pools {
		if p := &s.Pools[i]; !watch.IsTimerPool(p.Name) {
			report.Pools[p.Name] = col.poolReport(p)
		}
	}
	for _, c := range s.Commands {
		report.Commands[c.Name] = CommandReport{
			Calls:         c.Calls.Value,
			Outcomes:      c.Outcomes.Value,
			Fallbacks:     c.Fallbacks.Value,
			BreakerOpened: c.BreakerOpened.Value,
		}
	}
	for _, b := range s.Backends {
		report.Backends[b.Name] = BackendReport{Requests: b.Requests, PeakConcurrent: b.PeakServing}
	}
	for _, l := range s.Loaders {
		report.Loaders[l.Name] = LoaderReport{
			Status:        l.Status,
			Reason:        l.Reason,
			ItemsRead:     l.Read,
			ItemsQueued:   l.Queued,
			ItemsConsumed: l.Consumed,
			Retries:       l.Retries,
		}
	}
	if col.feed != nil {
		report.Calls = make([]CallReport, 0, len(col.calls))
	}
	for i := range col.calls {
		if c := &col.calls[i]; c.ID != 0 { // on a real clock, a call can be numbered just as the run is stopped
			report.Calls = append(report.Calls, callReport(c))
		}
	}
	return report
}

func (col *collector) loadReport(l watch.Load) LoadReport {
	unfinished := l.Requests - l.OK - l.Failed
	latencies := union(l.Name, col.okLatencies, col.badLatencies)
	return LoadReport{
		Requests:    l.Requests,
		OK:          l.OK,
		Degraded:    l.Degraded,
		Failed:      l.Failed,
		Unfinished:  unfinished,
		Dropped:     l.Dropped,
		FailedShare: share(l.Failed+unfinished, l.Requests),
		Mean:        latencies.mean(l.Name),
		P50:         latencies.percentile(l.Name, 0.5),
		P99:         latencies.percentile(l.Name, 0.99),
		Max:         latencies.percentile(l.Name, 1),
		OKP99:       col.okLatencies.percentile(l.Name, 0.99),
	}
}

func (col *collector) poolReport(p *watch.Pool) PoolReport {
	return PoolReport{
		Submitted:     p.Submitted.Value,
		Completed:     p.Completed.Value,
		Failed:        p.Failed.Value,
		Cancelled:     p.Cancelled.Value,
		Rejected:      p.Rejected.Value,
		RejectedShare: share(p.Rejected.Value, p.Submitted.Value),
		Dropped:       p.Dropped.Value,
		PeakWorkers:   p.PeakSize.Value,
		PeakQueue:     p.PeakQueued.Value,
		PeakOrphans:   p.PeakOrphans.Value,
		Orphaned:      p.Orphaned.Value,
		OrphanTime:    millis(p.Wasted.Value),
		QueueWaitMean: col.queueWaits.mean(p.Name).Value,
		QueueWaitP99:  col.queueWaits.percentile(p.Name, 0.99).Value,
	}
}

func callReport(c *watch.Call) CallReport {
	return CallReport{
		Load:            c.Origin.Load,
		Request:         c.Origin.Request,
		Step:            c.Step,
		Target:          c.Target,
		Pool:            unlessEmpty(c.Pool),
		At:              millis(c.At),
		Returned:        instant(c.Returned),
		Outcome:         c.Outcome,
		Attempts:        c.Attempts,
		Why:             c.Why,
		Work:            unlessEmpty(c.Work),
		Started:         instant(c.Started),
		Ended:           instant(c.Ended),
		Worker:          unlessEmpty(c.Worker.Name),
		Tenant:          unlessEmpty(c.Tenant),
		Orphaned:        c.Orphaned.Known,
		Fallback:        unlessEmpty(c.Fallback),
		FallbackStarted: instant(c.FallbackStarted),
		FallbackWorker:  unlessEmpty(c.FallbackWorker.Name),
	}
}

func share(part, whole int64) float64 { return float64(part) / float64(max(whole, 1)) }

func unlessEmpty[T ~string](s T) watch.Maybe[T] { return watch.Maybe[T]{Value: s, Known: s != ""} }

func instant(at watch.Maybe[time.Duration]) watch.Maybe[Millis] {
	return watch.Maybe[Millis]{Value: millis(at.Value), Known: at.Known}
}
