package javaconf

import "github.com/pooltop/pooltop/internal/findings"

// Severity is how much a finding matters.
type Severity string

// The severities. Only Info leaves the doctor's exit code at 0.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Data holds the figures behind a finding, by their JSON keys.
type Data map[string]any

// FailsStart is the key of Data that is true if the finding stops the application from starting.
const FailsStart = "fails_start"

// A Finding is something wrong with an application's settings.
type Finding struct {
	// App names the application. It is empty unless several applications are reported together.
	App      string      `json:"app,omitzero"`
	ID       findings.ID `json:"id"`
	Severity Severity    `json:"severity"`
	Subject  Subject     `json:"subject"`
	At       Place       `json:"at"`
	Data     Data        `json:"data"`
	Why      string      `json:"why"`
	Fix      string      `json:"fix"`
	// Show is a shell command that reproduces the trouble, or "" if there is none.
	Show string `json:"show"`
}

// StopsStart reports whether the finding keeps the application from starting.
func (f Finding) StopsStart() bool { return f.Data[FailsStart] == true }

// WillNotStart returns the finding for a value that stops the application from starting.
func WillNotStart(subject Subject, at Place, why, fix string) Finding {
	return Finding{
		ID:       findings.InvalidValue,
		Severity: Error,
		Subject:  subject,
		At:       at,
		Data:     Data{FailsStart: true},
		Why:      why + " The application will not start.",
		Fix:      fix,
	}
}
