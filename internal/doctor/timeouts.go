package doctor

import (
	"cmp"
	"fmt"
	"math"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
)

func noReadTimeout(path *chainView) *javaconf.Finding {
	c := &path.client
	if !c.Read.IsUnbounded() {
		return nil
	}
	at := c.Read.At
	if !c.Read.IsWritten() && c.Connect.IsWritten() { // the missing key belongs beside the connect timeout
		at = c.Connect.At
	}
	f := &javaconf.Finding{
		ID:       findings.NoReadTimeout,
		Severity: javaconf.Error,
		Subject:  c.Subject,
		At:       at,
		Why:      "The client has no read timeout, so a call that is never answered holds its thread for ever.",
		Fix:      fmt.Sprintf("Set %s.", c.Read.Key),
	}
	if c.NonBlocking {
		f.Severity = javaconf.Info
		f.Why = "The client has no read timeout. A call that is never answered holds no thread, " +
			"but keeps its connection until its caller gives up."
	}
	return f
}

// orphanWindow finds a read that can outlast the caller's timeout. Under semaphore isolation the caller does the read
// itself, so the finding is TimeoutNotEnforced.
func orphanWindow(path *chainView) *javaconf.Finding {
	read := path.client.Read
	timeout := path.guard.Timeout
	if !read.Exceeds(timeout) || path.client.NonBlocking {
		return nil
	}
	window := javaconf.Derive(read.N - timeout.N)
	readLasts := "for " + read.Time()
	threadIsHeld := window.Time() + " longer"
	if read.IsUnbounded() {
		readLasts = "for ever"
		threadIsHeld = "for ever"
	}
	f := &javaconf.Finding{
		ID:       findings.OrphanWindow,
		Severity: javaconf.Warning,
		Subject:  path.guard.Subject,
		At:       cmp.Or(read.At, timeout.At),
		Data:     javaconf.Data{"timeout_ms": timeout.JSON(), "read_ms": read.JSON(), "window_ms": window.JSON()},
		Why: fmt.Sprintf(
			"The caller leaves at %s, but %s may read %s. No interrupt ends a read, so the worker stays busy %s.",
			timeout.Time(), path.client.Subject, readLasts, threadIsHeld),
		Fix: fmt.Sprintf("Set %s below %s, with room left for connecting.", read.Key, timeout.Time()),
	}
	if orZero(path.guard.Command).OnCaller.On() {
		f.ID = findings.TimeoutNotEnforced
		f.Why = fmt.Sprintf(
			"The timeout is %s, but under semaphore isolation the caller itself reads, %s, and so is held %s.",
			timeout.Time(), readLasts, threadIsHeld)
	}
	return f
}

// retryStacksOrphans counts the attempts that begin before the first attempt's read has ended.
func retryStacksOrphans(path *chainView) *javaconf.Finding {
	g := &path.guard
	read := path.client.Read
	workers := javaconf.Derive(min(g.Attempts.N, attemptsDuring(g, read.N)), g.Attempts, g.Pause(1))
	if !read.Exceeds(g.Timeout) || !workers.Above(1) || path.client.NonBlocking {
		return nil
	}
	return &javaconf.Finding{
		ID:       findings.RetryStacksOrphans,
		Severity: javaconf.Warning,
		Subject:  g.Subject,
		At:       cmp.Or(g.Attempts.At, read.At),
		Data:     javaconf.Data{"workers_per_request": workers.JSON()},
		Why: fmt.Sprintf(
			"An attempt begins every %s + %s, while the last attempt still reads, "+
				"so one request can hold %v workers.",
			g.Timeout.Time(), g.Backoff.Time(), workers),
		Fix: fmt.Sprintf("Set %s below %s.", read.Key, g.Timeout.Time()),
	}
}

// attemptsDuring returns how many attempts that time out can begin within some milliseconds.
func attemptsDuring(g *javaconf.Guard, millis float64) float64 {
	if !g.BackoffMultiplier.Applies() {
		return math.Ceil(millis / (g.Timeout.N + g.Backoff.N))
	}
	const mostAttempts = 1000
	attempts := 0
	for begins := 0.0; begins < millis && attempts < mostAttempts; begins += g.Timeout.N + g.Pause(attempts).N {
		attempts++
	}
	return float64(attempts)
}

func retryExceedsTimeout(path *chainView) *javaconf.Finding {
	c := &path.client
	budget := c.Budget()
	timeout := path.guard.Timeout
	if !c.Attempts.Above(1) || !budget.Exceeds(timeout) {
		return nil
	}
	return &javaconf.Finding{
		ID:       findings.RetryExceedsTimeout,
		Severity: javaconf.Warning,
		Subject:  c.Subject,
		At:       cmp.Or(c.Attempts.At, c.Read.At, c.Connect.At, timeout.At),
		Data: javaconf.Data{
			"attempts":   c.Attempts.JSON(),
			"budget_ms":  budget.JSON(),
			"timeout_ms": timeout.JSON(),
		},
		Why: fmt.Sprintf("%v attempts x (connect %s + read %s) = %s, but the caller of %s leaves at %s. "+
			"The retries go on for nobody.",
			c.Attempts, c.Connect.Time(), c.Read.Time(), budget.Time(), path.guard.Subject, timeout.Time()),
		Fix: fmt.Sprintf("Cut the attempts or their timeouts, or raise %s.", timeout.Key),
	}
}

func retryNonIdempotent(path *chainView) *javaconf.Finding {
	c := &path.client
	if !c.RetriesWrites.On() || !c.Attempts.Above(1) {
		return nil
	}
	return &javaconf.Finding{
		ID:       findings.RetryNonIdempotent,
		Severity: javaconf.Warning,
		Subject:  c.Subject,
		At:       c.RetriesWrites.At,
		Data:     javaconf.Data{"attempts": c.Attempts.JSON(), "key": c.RetriesWrites.WrittenKey},
		Why: fmt.Sprintf("A POST that times out may have been carried out, and is sent up to %v times.",
			c.Attempts),
		Fix: fmt.Sprintf("Set %s to false, unless every write is idempotent.", c.RetriesWrites.Key),
	}
}
