// Package slowtest keeps "go test ./..." quick, and safe on a loaded machine. A test that takes long, or that
// depends on the real clock keeping time, calls Skip first. .ci/run sets the variable that runs those tests too.
package slowtest

import (
	"os"
	"testing"
)

// Enabled reports whether the slow tests were asked for, with POOLTOP_SLOW_TESTS=1.
func Enabled() bool { return os.Getenv("POOLTOP_SLOW_TESTS") != "" }

// Skip skips the test unless the slow tests were asked for.
func Skip(t testing.TB) {
	t.Helper()
	if !Enabled() {
		t.Skip("set POOLTOP_SLOW_TESTS=1 to run the long and the real-time tests")
	}
}
