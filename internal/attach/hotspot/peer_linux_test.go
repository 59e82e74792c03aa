package hotspot

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"runtime"
	"strconv"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// connect returns a blocking socket, and the address of its peer, which hangs up when the test ends.
func connect(t *testing.T) (descriptor int, peer string) {
	t.Helper()
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	descriptor, err = unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = listener.Close()
		_ = unix.Close(descriptor)
	})
	address := &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: listener.Addr().(*net.TCPAddr).Port}
	if err := unix.Connect(descriptor, address); err != nil {
		t.Fatal(err)
	}
	return descriptor, listener.Addr().String()
}

// blockIn starts a thread that calls wait until no signal interrupts the call, and returns the thread's number.
func blockIn(wait func() (int, error)) int64 {
	task := make(chan int64)
	go func() {
		runtime.LockOSThread()
		task <- int64(unix.Gettid())
		for {
			if _, err := wait(); !errors.Is(err, unix.EINTR) {
				return
			}
		}
	}()
	return <-task
}

func TestAReaderIsGivenItsPeerUnlessItHasRunSinceTheDump(t *testing.T) {
	self := &process{pid: os.Getpid(), namespacePID: strconv.Itoa(os.Getpid())}
	if _, err := os.ReadFile("/proc/self/syscall"); err != nil || !self.taskCPU(int64(self.pid)).Known {
		t.Skip("this kernel does not show a thread's system call and processor time")
	}
	waits := map[string]func(descriptor int) (int, error){
		"read": func(descriptor int) (int, error) { return unix.Read(descriptor, make([]byte, 1)) },
		"poll": func(descriptor int) (int, error) {
			return unix.Poll([]unix.PollFd{{Fd: int32(descriptor), Events: unix.POLLIN}}, -1)
		},
	}
	for name, wait := range waits {
		descriptor, peer := connect(t)
		task := blockIn(func() (int, error) { return wait(descriptor) })
		detail := func(ranSinceDump time.Duration) string {
			threads := []threaddump.Thread{{
				OSID:     task,
				Activity: threaddump.Activity{State: watch.Reading},
				CPU:      watch.Known(self.taskCPU(task).Value - ranSinceDump),
			}}
			self.namePeers(t.Context(), threads)
			return threads[0].Detail
		}
		// Only the kernel can tell that the thread has reached its call.
		got := ""
		for deadline := time.Now().Add(time.Minute); got == "" && time.Now().Before(deadline); {
			got = detail(0)
		}
		if got != peer {
			t.Errorf("%s: the peer is %q, want %s", name, got, peer)
		}
		if got := detail(time.Millisecond); got != "" {
			t.Errorf("%s: a thread that has run is said to read %s", name, got)
		}
	}
}

func TestAPeerIsRememberedUntilItsReaderRuns(t *testing.T) {
	const noSuchThread = 1 << 40
	self := &process{pid: os.Getpid(), namespacePID: strconv.Itoa(os.Getpid())}
	self.knownPeers = map[read]netip.AddrPort{{noSuchThread, time.Second}: netip.MustParseAddrPort("10.0.0.7:5432")}
	for _, dump := range []struct {
		cpu  time.Duration
		want string
	}{
		{time.Second, "10.0.0.7:5432"},
		{time.Second, "10.0.0.7:5432"},
		{time.Second + cpuPrecision, ""},
	} {
		threads := []threaddump.Thread{{
			OSID: noSuchThread, Activity: threaddump.Activity{State: watch.Reading}, CPU: watch.Known(dump.cpu),
		}}
		self.namePeers(t.Context(), threads)
		if threads[0].Detail != dump.want {
			t.Errorf("at %v of processor time the peer is %q, want %q", dump.cpu, threads[0].Detail, dump.want)
		}
	}
	if len(self.knownPeers) > 0 {
		t.Errorf("the reads that have ended are kept: %v", self.knownPeers)
	}
}

func TestAProcessIsDescribedWithItsAge(t *testing.T) {
	age := describe(os.Getpid()).AgeMillis
	if !age.Known || age.Value > time.Hour.Milliseconds() {
		t.Errorf("this test is %v ms old", age)
	}
}
