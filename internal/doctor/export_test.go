package doctor

import "testing"

// LimitEvents cuts the check of a scenario short after so many events, for the rest of a test.
func LimitEvents(t *testing.T, events int) {
	t.Helper()
	usual := mostEvents
	mostEvents = events
	t.Cleanup(func() { mostEvents = usual })
}
