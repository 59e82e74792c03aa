package doctor

import (
	"cmp"
	"fmt"
	"math"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
)

func noReadTimeout(l link) javaconf.Finding {
	read := l.client.Read
	if !read.IsUnbounded() {
		return javaconf.Finding{}
	}
	at := read.At
	if !read.IsWritten() && l.client.Connect.IsWritten() { // it belongs beside that one
		at = l.client.Connect.At
	}
	f := warning(findings.NoReadTimeout, l.client.Subject, at, nil,
		"There is no read timeout, so one call that is never answered holds its thread for ever.", fmt.Sprintf("Set %s.", read.Key))
	f.Severity = javaconf.Error
	return f
}

func orphanWindow(l link) javaconf.Finding {
	read := l.client.Read
	if !read.Exceeds(l.Timeout) {
		return javaconf.Finding{}
	}
	window := javaconf.Derive(read.N - l.Timeout.N)
	data := figures{"timeout_ms": l.Timeout, "read_ms": read, "window_ms": window}
	lasts, longer := "for "+read.Time(), window.Time()+" longer"
	if read.IsUnbounded() {
		lasts, longer = "for ever", "for ever"
	}
	fix := fmt.Sprintf("Set %s below %s, with room left for connecting.", read.Key, l.Timeout.Time())
	if l.Command != nil && l.Command.OnCaller.On() {
		return warning(findings.TimeoutNotEnforced, l.Subject, cmp.Or(read.At, l.Timeout.At), data, fmt.Sprintf(
			"The timeout is %s, but under semaphore isolation the caller itself reads, %s, and so is held %s.", l.Timeout.Time(), lasts, longer), fix)
	}
	return warning(findings.OrphanWindow, l.Subject, cmp.Or(read.At, l.Timeout.At), data, fmt.Sprintf(
		"The caller leaves at %s, but %s may read %s. No interrupt ends a read, so its worker stays busy %s.", l.Timeout.Time(), l.client.Subject, lasts, longer), fix)
}

// retryStacksOrphans counts the attempts that begin before the first one's read has ended.
func retryStacksOrphans(l link) javaconf.Finding {
	read := l.client.Read
	workers := javaconf.Derive(min(l.Attempts.N, math.Ceil(read.N/(l.Timeout.N+l.Backoff.N))), l.Attempts, l.Backoff)
	if !read.Exceeds(l.Timeout) || !workers.Above(1) {
		return javaconf.Finding{}
	}
	return warning(findings.RetryStacksOrphans, l.Subject, cmp.Or(l.Attempts.At, read.At), figures{"workers_per_request": workers}, fmt.Sprintf(
		"An attempt begins every %s + %s, while the last still reads, so one request can hold %v workers.", l.Timeout.Time(), l.Backoff.Time(), workers),
		fmt.Sprintf("Set %s below %s.", read.Key, l.Timeout.Time()))
}

func retryExceedsTimeout(l link) javaconf.Finding {
	c, budget := &l.client, l.client.Budget()
	if !c.Attempts.Above(1) || !budget.Exceeds(l.Timeout) {
		return javaconf.Finding{}
	}
	return warning(findings.RetryExceedsTimeout, c.Subject, cmp.Or(c.Attempts.At, c.Read.At),
		figures{"attempts": c.Attempts, "budget_ms": budget, "timeout_ms": l.Timeout}, fmt.Sprintf(
			"%v attempts x (connect %s + read %s) = %s, but the caller of %s leaves at %s. The retries go on for nobody.",
			c.Attempts, c.Connect.Time(), c.Read.Time(), budget.Time(), l.Subject, l.Timeout.Time()),
		fmt.Sprintf("Cut the attempts or their timeouts, or raise %s.", l.Timeout.Key))
}

func retryNonIdempotent(l link) javaconf.Finding {
	c := &l.client
	if !c.RetriesWrites.On() || !c.Attempts.Above(1) {
		return javaconf.Finding{}
	}
	f := warning(findings.RetryNonIdempotent, c.Subject, c.RetriesWrites.At, figures{"attempts": c.Attempts},
		fmt.Sprintf("A POST that times out may have been carried out, and is sent up to %v times.", c.Attempts),
		fmt.Sprintf("Set %s to false, unless every write is idempotent.", c.RetriesWrites.Key))
	f.Data["key"] = c.RetriesWrites.Spelt
	return f
}
