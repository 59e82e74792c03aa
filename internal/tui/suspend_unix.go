//go:build unix

package tui

import "golang.org/x/sys/unix"

// hasJobControl is false in a session's own process group, where the kernel ignores Ctrl-Z.
func hasJobControl() bool {
	session, _ := unix.Getsid(0) // a process may always ask of itself
	group, _ := unix.Getpgid(0)
	return session != group
}
