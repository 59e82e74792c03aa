//go:build !(amd64 || 386 || arm || ppc64le || s390x)

package hotspot

import "golang.org/x/sys/unix"

// sysPoll is the system call that the C library's poll makes. The newer architectures have only ppoll.
const sysPoll = unix.SYS_PPOLL
