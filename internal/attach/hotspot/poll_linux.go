//go:build amd64 || 386 || arm || ppc64le || s390x

package hotspot

import "golang.org/x/sys/unix"

// sysPoll is the system call that the C library's poll makes.
const sysPoll = unix.SYS_POLL
