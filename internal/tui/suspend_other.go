//go:build !unix

package tui

func hasJobControl() bool { return false }
