package javaconf

import "github.com/pooltop/pooltop/internal/findings"

// Severity is how much a finding matters.
type Severity string

// Only an Info leaves the exit code at 0.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Data is the figures behind a finding.
type Data map[string]any

// A Finding is something wrong with an application's settings.
type Finding struct {
	// App is empty unless several are reported together.
	App      string      `json:"app,omitzero"`
	ID       findings.ID `json:"id"`
	Severity Severity    `json:"severity"`
	Subject  Subject     `json:"subject"`
	At       Place       `json:"at"`
	Data     Data        `json:"data"`
	Why      string      `json:"why"`
	Fix      string      `json:"fix"`
	// Show is a command that shows it happening, if one can.
	Show string `json:"show"`
}

// WillNotStart returns the finding for a value that stops the application.
func WillNotStart(subject Subject, at Place, why, fix string) Finding {
	return Finding{
		ID: findings.InvalidValue, Severity: Error, Subject: subject, At: at, Data: Data{"fails_start": true},
		Why: why + " The application will not start.", Fix: fix,
	}
}
