package hotspot

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// fakeJVM returns a probe of this process, whose socket gives version as the answer to getversion.
// The channel has the first other request.
func fakeJVM(t *testing.T, version string) (*Probe, <-chan string) {
	t.Helper()
	folder := t.TempDir()
	t.Chdir(folder) // since a socket's path must be short
	listener, err := net.Listen("unix", ".java_pid1")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	tmp, err := os.OpenRoot(folder)
	if err != nil || os.Chmod(filepath.Join(folder, ".java_pid1"), 0o600) != nil {
		t.Fatal("cannot set the socket up:", err)
	}
	requests := make(chan string, 1)
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			buffer := make([]byte, 256)
			size, _ := connection.Read(buffer)
			answer := version
			if request := string(buffer[:size]); !strings.Contains(request, "getversion") {
				requests <- request
				answer = "0\n\"main\" #1 prio=5\n\tat Shop.main(Shop.java:1)\nJNI global refs: 1\n"
			}
			_, _ = io.WriteString(connection, answer)
			_ = connection.Close()
		}
	}()
	const noPidfd = -1
	self := &process{pid: os.Getpid(), uid: os.Geteuid(), pidfd: noPidfd, tmp: tmp, namespacePID: "1"}
	p := &Probe{process: self}
	t.Cleanup(p.Close)
	return p, requests
}

func TestAJVMThatWouldStreamIsToldNotTo(t *testing.T) {
	const version1 = "1\x00threaddump\x00-l\x00\x00\x00"
	for jdk, c := range map[string]struct{ version, want string }{
		"17": {"-1\nit does not know the command", version1},
		"24": {"0\n2", version1},
		"25": {"0\n2 streaming", "2\x0026\x00threaddump streaming=0\x00-l\x00"},
	} {
		t.Run(jdk, func(t *testing.T) {
			jvm, requests := fakeJVM(t, c.version)
			if err := jvm.Ping(t.Context()); err != nil {
				t.Fatal(err)
			}
			if _, err := jvm.threadDump(t.Context(), true); err != nil {
				t.Fatal(err)
			}
			if got := <-requests; got != c.want {
				t.Errorf("it was sent %q, want %q", got, c.want)
			}
		})
	}
}
