// Package printer formats results as plain text for the commands of internal/cli: a run's [Log] and [Summary],
// a [View] of another process, a doctor's [Diagnosis], and the results of compare, sweep and tune.
// Text that came from a file or another process is made printable, so it cannot control the terminal.
package printer
