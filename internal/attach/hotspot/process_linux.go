package hotspot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"github.com/pooltop/pooltop/engine/watch"
)

// listenTimeout is how long a JVM may take to open its socket.
const listenTimeout = 5 * time.Second

// A process is a JVM that has passed checkJVM, or that may be spoken to only if its socket is open already.
type process struct {
	pid, uid, gid int
	// pidfd stands for this process alone, whatever becomes of its pid.
	pidfd int
	// tmp is the JVM's own /tmp, and namespacePID is its pid in its own namespace. A container changes both.
	tmp          *os.Root
	namespacePID string
	// ignoredSignal is true once the JVM has ignored SIGQUIT. Another signal would only fill its log.
	ignoredSignal bool
	// knownPeers has the other end of each read of the last dump.
	knownPeers map[read]netip.AddrPort
}

// attach checks that a process is a JVM, and has the JVM open its attach socket.
func attach(ctx context.Context, pid int) (*process, error) {
	pidfd, err := unix.PidfdOpen(pid, 0)
	switch {
	case errors.Is(err, unix.ESRCH), errors.Is(err, unix.EINVAL), errors.Is(err, unix.ENOENT):
		if s, err := readStatus(pid); err == nil {
			return nil, fmt.Errorf("that is a thread of process %s", s.field("Tgid", 0))
		}
		return nil, errors.New("there is no such process")
	case err != nil:
		return nil, fmt.Errorf("without a pidfd, as of Linux 5.3, a signal might reach another process: %w", err)
	}
	p := &process{pid: pid, pidfd: pidfd}
	err = p.inspect()
	if err == nil {
		err = p.startListener(ctx)
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

// inspect learns the process's user and pid, and opens its /tmp. It fails unless the process may be spoken to.
func (p *process) inspect() error {
	s, err := readStatus(p.pid)
	if err != nil {
		return err
	}
	p.uid, p.gid = s.effective("Uid"), s.effective("Gid")
	p.namespacePID = cmp.Or(s.lastField("NSpid"), strconv.Itoa(p.pid))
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
	// Neither was written to, so closing them loses nothing.
	_ = unix.Close(p.pidfd)
	if p.tmp != nil {
		_ = p.tmp.Close()
	}
}

func (p *process) socketName() string { return ".java_pid" + p.namespacePID }

// startListener makes the JVM open its attach socket, unless the socket is there already.
func (p *process) startListener(ctx context.Context) error {
	if _, err := p.tmp.Lstat(p.socketName()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if p.ignoredSignal {
		return errors.New("it does not open its attach socket")
	}
	if err := checkSignal(p.pid); err != nil {
		return err
	}
	name := ".attach_pid" + p.namespacePID
	trigger, err := p.tmp.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("cannot create %s in its /tmp: %w", name, errors.Unwrap(err))
	}
	defer p.tmp.Remove(name) //nolint:errcheck // nothing more could be done
	// JDK 8 heeds only a file of its own user's.
	if err := errors.Join(trigger.Chown(p.uid, p.gid), trigger.Close()); err != nil {
		return err
	}
	if err := unix.PidfdSendSignal(p.pidfd, unix.SIGQUIT, nil, 0); err != nil {
		return fmt.Errorf("signalling it: %w", err)
	}
	if !p.awaitSocket() {
		p.ignoredSignal = true
		return errors.New("it did not open its attach socket; it may be hung, or have attaching turned off")
	}
	return ctx.Err()
}

// awaitSocket reports whether the socket appears within listenTimeout. Not even Ctrl-C cuts the wait
// short: if the trigger file were removed early, the JVM would dump its threads to its own log.
func (p *process) awaitSocket() bool {
	const maxPause = 100 * time.Millisecond
	var waited time.Duration
	pause := time.Millisecond
	for waited < listenTimeout {
		if _, err := p.tmp.Lstat(p.socketName()); err == nil {
			return true
		}
		time.Sleep(pause)
		waited += pause
		pause = min(2*pause, maxPause)
	}
	return false
}

// threadCPU asks the kernel for a thread's processor time. The time is unknown for a JVM in a
// container, because the JVM numbers its threads differently from this namespace.
func (p *process) threadCPU(threadID int64) watch.Maybe[time.Duration] {
	if p.inContainer() {
		return watch.Maybe[time.Duration]{}
	}
	return p.taskCPU(threadID)
}

func (p *process) inContainer() bool { return p.namespacePID != strconv.Itoa(p.pid) }

// taskCPU returns the processor time of the thread that has a number in this namespace.
func (p *process) taskCPU(task int64) watch.Maybe[time.Duration] {
	schedstat := procPath(p.pid, fmt.Sprintf("task/%d/schedstat", task))
	text, _ := os.ReadFile(schedstat) // a thread that has ended has no figures
	var used time.Duration
	_, err := fmt.Sscan(string(text), &used)
	return watch.Maybe[time.Duration]{Value: used, Known: err == nil && used > 0}
}

func (p *process) files() Files {
	files := Files{Tmp: p.tmp, UID: p.uid, GID: p.gid}
	descriptors, _ := os.ReadDir(procPath(p.pid, "fd")) // a process that is hidden or gone has no files
	for _, descriptor := range descriptors {
		if path, err := os.Readlink(procPath(p.pid, "fd/"+descriptor.Name())); err == nil {
			files.Open = append(files.Open, path)
		}
	}
	return files
}
