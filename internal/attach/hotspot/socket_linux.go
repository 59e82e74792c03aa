package hotspot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/base/limits"
)

var errEnded = errors.New("the process has ended")

// connect returns a connection whose other end is the process itself.
func (p *process) connect(ctx context.Context) (net.Conn, error) {
	if p.hasEnded() {
		return nil, errEnded
	}
	if s, _ := readStatus(p.pid); s.isStopped() { // a process that has just ended has no status
		return nil, errStopped
	}
	if err := p.startListener(ctx); err != nil {
		return nil, err
	}
	folder, err := p.tmp.Open(".")
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	// O_PATH pins the file that is checked, so that no link can take its place.
	pinned, err := unix.Openat(int(folder.Fd()), p.socketName(), unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	socket := os.NewFile(uintptr(pinned), p.socketName())
	defer socket.Close()
	if err := checkSocket(socket, p.uid); err != nil {
		return nil, err
	}
	connection, err := new(net.Dialer).DialContext(ctx, "unix", fmt.Sprint("/proc/self/fd/", pinned))
	if errors.Is(err, unix.EAGAIN) {
		return nil, errors.New("it is hung: earlier requests fill its attach socket")
	}
	if err != nil {
		return nil, fmt.Errorf("nothing answers at its %s: %w", p.socketName(), errors.Unwrap(err))
	}
	if peer := peerOf(connection.(*net.UnixConn)); peer != p.pid {
		err := fmt.Errorf("its %s is held by another process, %d", p.socketName(), peer)
		return nil, errors.Join(err, connection.Close())
	}
	return connection, nil
}

// hasEnded polls the pidfd, which becomes readable when its process ends.
func (p *process) hasEnded() bool {
	readable, _ := unix.Poll([]unix.PollFd{{Fd: int32(p.pidfd), Events: unix.POLLIN}}, 0)
	return readable > 0
}

// peerOf returns the pid, in this namespace, of the process that listens, or 0.
func peerOf(connection *net.UnixConn) (pid int) {
	if raw, err := connection.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			if peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED); err == nil {
				pid = int(peer.Pid)
			}
		})
	}
	return pid
}

// send sends one request, and returns the reply. The JVM collects its whole reply before it writes, so
// one deadline covers both.
func (p *process) send(ctx context.Context, r request) (reply, error) {
	connection, err := p.connect(ctx)
	if err != nil {
		return reply{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, probe.MaxSilence, probe.ErrSilent)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = connection.Close() })
	var text strings.Builder
	_, err = io.WriteString(connection, r.encode())
	if err == nil {
		_, err = io.Copy(&text, io.LimitReader(connection, int64(limits.DumpBytes.Max)+1))
	}
	status, output, _ := strings.Cut(text.String(), "\n")
	switch {
	case err != nil && ctx.Err() != nil:
		return reply{}, context.Cause(ctx)
	case text.Len() > limits.DumpBytes.Max:
		return reply{}, limits.DumpBytes
	case status == "" && os.Geteuid() != p.uid:
		return reply{}, fmt.Errorf(
			"it hung up, as JDK 8 does on anyone but its own user; run pooltop as user %d", p.uid)
	case err != nil:
		return reply{}, err
	case status == "":
		return reply{}, errors.New("it hung up without an answer")
	default:
		return reply{status, output}, nil
	}
}
