package watch

import (
	"fmt"
	"strings"
)

// A Position is where a value was given: a line of a file or, with no Line, a change
// from outside, whose Source is PATH=VALUE.
type Position struct {
	Source string `json:"source"`
	Line   int    `json:"line,omitzero"`
}

// String returns SOURCE:LINE, or the source alone.
func (p Position) String() string {
	if p.Line == 0 {
		return p.Source
	}
	return fmt.Sprintf("%s:%d", p.Source, p.Line)
}

// A Diagnostic is one error or warning about a scenario, or about a change of settings.
// An error that has several unwraps to each, so errors.AsType finds the first.
type Diagnostic struct {
	// Position is zero for a diagnostic that is about no one place.
	Position Position `json:"position,omitzero"`
	// Path is the setting or the entry that the diagnostic is about, if there is one.
	Path Path `json:"path,omitzero"`
	// Message says what is wrong, without the position.
	Message string `json:"message"`
	// Cause is why the value at Path could not be read, if that is what is wrong. Message includes it.
	Cause error `json:"-"`
	// Warning is true if the scenario runs in spite of the diagnostic.
	Warning bool `json:"warning,omitzero"`
}

// Error returns one line that is safe to print, as in "a.yaml:3: warning: MESSAGE".
func (d Diagnostic) Error() string {
	line := d.Message
	if d.Warning {
		line = "warning: " + line
	}
	if d.Position != (Position{}) {
		line = d.Position.String() + ": " + line
	}
	return Printable(line)
}

// Diagnostics is a list of errors or warnings, in the order of their lines.
type Diagnostics []Diagnostic

// Error returns a line for each diagnostic.
func (all Diagnostics) Error() string { return strings.Join(all.Lines(), "\n") }

// Lines returns each diagnostic's line.
func (all Diagnostics) Lines() []string {
	lines := make([]string, len(all))
	for i, d := range all {
		lines[i] = d.Error()
	}
	return lines
}

// Unwrap returns each diagnostic as an error.
func (all Diagnostics) Unwrap() []error {
	errs := make([]error, len(all))
	for i, d := range all {
		errs[i] = d
	}
	return errs
}
