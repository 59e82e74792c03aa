package hotspot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/pooltop/pooltop/internal/limits"
)

const answerWithin = 30 * time.Second

var errEnded = errors.New("the process has ended")

// connect returns a connection whose other end is the process itself.
func (p *process) connect(ctx context.Context) (net.Conn, error) {
	if ended, _ := unix.Poll([]unix.PollFd{{Fd: int32(p.handle), Events: unix.POLLIN}}, 0); ended > 0 {
		return nil, errEnded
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

// ask sends one command, and returns its output.
func (p *process) ask(ctx context.Context, command, argument string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, answerWithin, fmt.Errorf("no answer in %v", answerWithin))
	defer cancel()
	connection, err := p.connect(ctx)
	if err != nil {
		return "", err
	}
	context.AfterFunc(ctx, func() { _ = connection.Close() })
	var reply strings.Builder
	if _, err = io.WriteString(connection, "1\x00"+command+"\x00"+argument+"\x00\x00\x00"); err == nil {
		_, err = io.Copy(&reply, io.LimitReader(connection, int64(limits.DumpBytes.Max)+1))
	}
	switch code, output, _ := strings.Cut(reply.String(), "\n"); {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case reply.Len() > limits.DumpBytes.Max:
		return "", limits.DumpBytes
	case code == "" && os.Geteuid() != p.uid:
		return "", fmt.Errorf("it hung up, as JDK 8 does on anyone but its own user; run pooltop as user %d", p.uid)
	case err != nil:
		return "", err
	case code == "":
		return "", errors.New("it hung up without an answer")
	case code != "0":
		return "", fmt.Errorf("it refused %s, with status %.20q", command, code)
	default:
		return output, nil
	}
}
