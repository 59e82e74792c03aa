//go:build !unix

package ui

func hasJobControl() bool { return false }
