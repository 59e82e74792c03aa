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
	if ended, _ := unix.Poll([]unix.PollFd{{Fd: int32(p.handle), Events: unix.POLLIN}}, 0); ended > 0 {
		return nil, errEnded
	}
	if s, _ := statusOf(p.pid); s.isStopped() { // a process that has just ended has no status
		return nil, errStopped
	}
	if err := p.listen(ctx); err != nil {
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
		return nil, errors.Join(fmt.Errorf("its %s is held by another process, %d", p.socketName(), peer), connection.Close())
	}
	return connection, nil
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

// ask sends one request. The JVM collects its whole answer before it writes, so there is one deadline for both.
func (p *process) ask(ctx context.Context, r request) (reply, error) {
	connection, err := p.connect(ctx)
	if err != nil {
		return reply{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, probe.Silence, probe.ErrSilent)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = connection.Close() })
	var text strings.Builder
	if _, err = io.WriteString(connection, r.encode()); err == nil {
		_, err = io.Copy(&text, io.LimitReader(connection, int64(limits.DumpBytes.Max)+1))
	}
	switch status, output, _ := strings.Cut(text.String(), "\n"); {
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
