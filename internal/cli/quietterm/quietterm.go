// Package quietterm hides the terminal while packages initialise.
//
// Bubble Tea's init asks the terminal for its background colour, and waits five
// seconds for one that does not answer. It does not ask a dumb terminal. This
// package imports only os, so that it is initialised first.
package quietterm

import "os"

var term, hadTerm = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") }

// Restore undoes the hiding. It must be the first thing that main does.
func Restore() {
	if hadTerm {
		_ = os.Setenv("TERM", term)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
