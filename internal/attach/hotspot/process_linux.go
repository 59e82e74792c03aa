package hotspot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"github.com/pooltop/pooltop/engine/watch"
)

// listenWithin is how long a JVM may take to open its socket.
const listenWithin = 5 * time.Second

// A process is a JVM that has passed checkJVM, or that may be spoken to only if its socket is open already.
type process struct {
	pid, uid, gid int
	// handle stands for this process alone, whatever becomes of its pid.
	handle int
	// tmp is the JVM's own /tmp, and inner its own idea of its pid. A container changes both.
	tmp   *os.Root
	inner string
	// deaf is true once it has ignored a signal. Another would only fill its log.
	deaf bool
}

func attach(ctx context.Context, pid int) (*process, error) {
	handle, err := unix.PidfdOpen(pid, 0)
	switch {
	case errors.Is(err, unix.ESRCH), errors.Is(err, unix.EINVAL), errors.Is(err, unix.ENOENT):
		if s, err := statusOf(pid); err == nil {
			return nil, fmt.Errorf("that is a thread of process %s", s.field("Tgid", 0))
		}
		return nil, errors.New("there is no such process")
	case err != nil:
		return nil, fmt.Errorf("without a pidfd, as of Linux 5.3, a signal might reach another process: %w", err)
	}
	p := &process{pid: pid, handle: handle}
	if err = p.inspect(); err == nil {
		err = p.listen(ctx)
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *process) inspect() error {
	s, err := statusOf(p.pid)
	if err != nil {
		return err
	}
	p.uid, p.gid, p.inner = s.effective("Uid"), s.effective("Gid"), cmp.Or(s.field("NSpid", -1), strconv.Itoa(p.pid))
	switch err := checkJVM(p.pid, s); {
	case errors.Is(err, errPrivileged):
		// Its root is hidden too, but its socket may be open in this /tmp. If not, checkSignal refuses it.
		p.tmp, err = os.OpenRoot("/tmp")
		return err
	case err != nil:
		return err
	}
	root, err := os.OpenRoot(procPath(p.pid, "root"))
	if err != nil {
		return err
	}
	defer root.Close()
	p.tmp, err = root.OpenRoot("tmp") // through which no link leads out of a container
	return err
}

func (p *process) close() {
	if _ = unix.Close(p.handle); p.tmp != nil {
		_ = p.tmp.Close() // neither was written to
	}
}

func (p *process) socketName() string { return ".java_pid" + p.inner }

// listen makes the JVM open its socket, unless it has.
func (p *process) listen(ctx context.Context) error {
	if _, err := p.tmp.Lstat(p.socketName()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if p.deaf {
		return errors.New("it does not open its attach socket")
	}
	if err := checkSignal(p.pid); err != nil {
		return err
	}
	name := ".attach_pid" + p.inner
	trigger, err := p.tmp.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("cannot create %s in its /tmp: %w", name, errors.Unwrap(err))
	}
	defer p.tmp.Remove(name) //nolint:errcheck // nothing more could be done
	// JDK 8 heeds only a file of its own user's.
	if err := errors.Join(trigger.Chown(p.uid, p.gid), trigger.Close()); err != nil {
		return err
	}
	if err := unix.PidfdSendSignal(p.handle, unix.SIGQUIT, nil, 0); err != nil {
		return fmt.Errorf("signalling it: %w", err)
	}
	// Not even Ctrl-C cuts this short: without the file, the JVM would dump to its own log.
	for waited, step := time.Duration(0), time.Millisecond; waited < listenWithin; waited, step = waited+step, min(2*step, 100*time.Millisecond) {
		if _, err := p.tmp.Lstat(p.socketName()); err == nil {
			return ctx.Err()
		}
		time.Sleep(step)
	}
	p.deaf = true
	return errors.New("it did not open its attach socket; it may be hung, or have attaching turned off")
}

// cpuOf asks the kernel, which knows a container's threads by other numbers.
func (p *process) cpuOf(thread int64) (used watch.Maybe[time.Duration]) {
	if p.inner == strconv.Itoa(p.pid) {
		text, _ := os.ReadFile(procPath(p.pid, fmt.Sprintf("task/%d/schedstat", thread))) // or it has ended
		_, err := fmt.Sscan(string(text), &used.Value)
		used.Known = err == nil && used.Value > 0
	}
	return used
}
