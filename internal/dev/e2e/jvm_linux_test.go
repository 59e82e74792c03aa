package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/dev/slowtest"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/printer"
)

// An echoer is a process that says back what it is told, for as long as it lives.
type echoer struct {
	*testing.T
	cmd   *exec.Cmd
	pid   string
	in    io.Writer
	lines *bufio.Reader
}

func startEchoer(t *testing.T, cmd *exec.Cmd) *echoer {
	t.Helper()
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = in.Close()
		_ = cmd.Wait()
	})
	return &echoer{t, cmd, strconv.Itoa(cmd.Process.Pid), in, bufio.NewReader(out)}
}

func (e *echoer) says(want string) *echoer {
	e.Helper()
	if line, err := e.lines.ReadString('\n'); line != want+"\n" {
		e.Fatalf("it said %q, not %q: %v", line, want, err)
	}
	return e
}

// isUnharmed also shows that it has dumped nothing to its own output.
func (e *echoer) isUnharmed() {
	e.Helper()
	fmt.Fprintln(e.in, "alive")
	e.says("alive")
	if exists("/tmp/.attach_pid" + e.pid) {
		e.Error("the trigger file was left behind")
	}
}

func (e *echoer) isRefused(reason string) {
	e.Helper()
	attach := startProgram(e.T, nil, "attach", e.pid, "--json")
	attach.says(e.pid + ".*: .*" + reason)
	attach.exits(2)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func shop(t *testing.T, options ...string) *exec.Cmd {
	t.Helper()
	need(t, "javac")
	classes := t.TempDir()
	javac := exec.Command("javac", "-J-XX:TieredStopAtLevel=1", "-d", classes, "../../../testdata/jvm/Shop.java")
	output, err := javac.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return exec.Command("java", append(options, "-Dpassword=s3cret", "-cp", classes, "Shop")...)
}

func TestAttachToARealJVM(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	jvm := startEchoer(t, shop(t)).says("ready")
	list := startProgram(t, nil, "attach")
	list.says(`^ *` + jvm.pid + ` +\S+ +\S+ +Shop$`)

	allFound := func(v *printer.View) bool { return len(v.Findings) == 4 && poolOf(v, "stock").Orphans.Value == 3 }
	view := viewWhen(t, allFound, jvm.pid, "--timeout", "300ms", "--every", "200ms")
	stuck := poolOf(view, "stock").Workers[0]
	if stuck.ForMillis.Value < 300 || !stuck.CPU.Known || !strings.HasPrefix(stuck.Place.Function, "Shop.callStock") {
		t.Errorf("a stuck worker reads %+v", stuck)
	}
	if view.Samples < 2 {
		t.Errorf("it takes two samples to suspect an orphan, not %d", view.Samples)
	}
	if prices := poolOf(view, "prices"); prices.Orphans != watch.Known(0) || prices.Queued.Known {
		t.Errorf("workers that go from read to read are no orphans, and a dump has no queue: %+v", prices)
	}
	for id, want := range map[findings.ID][]string{
		findings.Deadlock:   {"transfer-1", "transfer-2"},
		findings.Starvation: {"report-1", "report-2"},
	} {
		if got := slices.Sorted(slices.Values(findingOf(view, id).Members)); !slices.Equal(got, want) {
			t.Errorf("%s has %v", id, got)
		}
	}
	convoy := findingOf(view, findings.LockConvoy)
	if !strings.Contains(convoy.Cause, "is reading from") || !strings.Contains(convoy.Cause, "in Shop.callStock") {
		t.Errorf("the convoy has no owner: %+v", convoy)
	}

	_ = os.Remove("/tmp/.java_pid" + jvm.pid) // as a cleaner of /tmp would
	screen := startInTerminal(t, exec.Command(binary, "attach", jvm.pid))
	screen.sees(`stock +▦+ +3 of 3`)
	jvm.isUnharmed()
	_ = jvm.cmd.Process.Signal(syscall.SIGTERM)
	screen.sees(`(?s)STALE.*the process has ended`)
}

func TestAJVMThatIsStoppedGoesStale(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	jvm := startEchoer(t, shop(t)).says("ready")
	watcher := startProgram(t, nil, "attach", jvm.pid, "--duration", "10m", "--every", "100ms")
	watcher.says("^stock ")
	_ = jvm.cmd.Process.Signal(syscall.SIGSTOP)
	defer func() { _ = jvm.cmd.Process.Signal(syscall.SIGCONT) }()
	watcher.says("Stale: (it is stopped|no answer in 5s)")
	_ = watcher.cmd.Process.Signal(os.Interrupt)
	watcher.exits(2)
}

func TestAJVMWithMoreCapabilitiesIsStillItsUsersOwn(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	java := shop(t)
	asRootWith := func(capabilities string, args ...string) *exec.Cmd {
		return exec.Command("setpriv", append([]string{"--bounding-set", capabilities}, args...)...)
	}
	if os.Geteuid() != 0 || asRootWith("-all", "true").Run() != nil {
		t.Skip("this user cannot drop capabilities")
	}
	jvm := startEchoer(t, java).says("ready") // which has capabilities that the next pooltop lacks
	said, _ := asRootWith("-all", binary, "attach", jvm.pid).CombinedOutput()
	if !strings.Contains(string(said), "privileges that pooltop lacks") {
		t.Errorf("with no socket, it should be refused for what it is: %s", said)
	}
	quick := []string{jvm.pid, "--timeout", "1ms", "--every", "1ms"}
	viewWhen(t, func(v *printer.View) bool { return len(v.Pools) > 0 }, quick...)
	if said, err := asRootWith("-all", append([]string{binary, "attach"}, quick...)...).CombinedOutput(); err != nil {
		t.Errorf("an open socket needs no privilege: %v: %s", err, said)
	}
	jvm.isUnharmed()
}

func TestAttachIntoAContainersNamespaces(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	java := shop(t)
	if exec.Command("unshare", "-pmf", "--mount-proc", "true").Run() != nil {
		t.Skip("this user cannot make namespaces")
	}
	const script = "mount -t tmpfs none /tmp && cp ./*.class /tmp && cd /tmp && exec java Shop"
	cmd := exec.Command("unshare", "-pmf", "--mount-proc", "sh", "-c", script)
	cmd.Dir = java.Args[len(java.Args)-2]
	outer := startEchoer(t, cmd).says("ready")
	child, _ := os.ReadFile(fmt.Sprintf("/proc/%s/task/%[1]s/children", outer.pid))
	hasStock := func(v *printer.View) bool { return poolOf(v, "stock").Size.Value == 3 }
	viewWhen(t, hasStock, strings.TrimSpace(string(child)), "--timeout", "1ms", "--every", "1ms")
	outer.isUnharmed()
}

func TestWhatIsNotReadyForASignalNeverGetsOne(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	t.Run("sleep", func(t *testing.T) {
		sleeper := startEchoer(t, exec.Command("sleep", "600"))
		sleeper.isRefused("sleep is not a JVM")
		_ = sleeper.cmd.Process.Signal(syscall.SIGTERM)
		_ = sleeper.cmd.Wait()
		if sleeper.cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGTERM {
			t.Errorf("it had ended already: %v", sleeper.cmd.ProcessState)
		}
	})
	t.Run("a Go program", func(t *testing.T) {
		run := startProgram(t, nil, "run", "orphan-pileup")
		run.says("execute command")
		(&echoer{T: t, pid: strconv.Itoa(run.cmd.Process.Pid)}).isRefused("pooltop is not a JVM")
		_ = run.cmd.Process.Signal(os.Interrupt)
		run.says("Stopped early")
	})
	t.Run("-Xrs", func(t *testing.T) {
		jvm := startEchoer(t, shop(t, "-Xrs")).says("ready")
		hasPools := func(v *printer.View) bool { return len(v.Pools) > 0 }
		viewWhen(t, hasPools, jvm.pid, "--timeout", "1ms", "--every", "1ms")
		_ = os.Remove("/tmp/.java_pid" + jvm.pid)
		jvm.isRefused("SIGQUIT would kill it")
		jvm.isUnharmed()
	})
	t.Run("-Xrs from a file", func(t *testing.T) {
		jvm := startEchoer(t, shop(t, "@"+write(t, filepath.Join(t.TempDir(), "options"), "-Xrs"))).says("ready")
		_ = os.Remove("/tmp/.java_pid" + jvm.pid)
		jvm.isRefused("does not handle SIGQUIT")
		jvm.isUnharmed()
	})
	t.Run("OpenJ9", func(t *testing.T) {
		java := shop(t)
		launcher, _ := filepath.EvalSymlinks(java.Path)
		anyLibrary, err := os.ReadFile(filepath.Join(launcher, "../../lib/libsyslookup.so"))
		if err != nil {
			t.Skip("this JDK has no library to stand in for OpenJ9's")
		}
		standIn := write(t, filepath.Join(t.TempDir(), "libj9vm29.so"), string(anyLibrary))
		java.Env = append(os.Environ(), "LD_PRELOAD="+standIn)
		jvm := startEchoer(t, java).says("ready")
		jvm.isRefused("OpenJ9")
		jvm.isUnharmed()
	})
	t.Run("attaching turned off", func(t *testing.T) {
		jvm := startEchoer(t, shop(t, "-XX:+DisableAttachMechanism")).says("ready")
		jvm.isRefused("DisableAttachMechanism")
		jvm.isUnharmed()
	})
}

func TestAttachTrustsNoFileThatItFinds(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	jvm := startEchoer(t, shop(t)).says("ready")
	trigger := "/tmp/.attach_pid" + jvm.pid
	socket := "/tmp/.java_pid" + jvm.pid
	victim := filepath.Join(t.TempDir(), "victim")

	_ = os.Symlink(victim, trigger)
	jvm.isRefused("cannot create .attach_pid")
	if exists(victim) || os.Remove(trigger) != nil {
		t.Error("the link was followed, or removed")
	}

	impostor, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	defer impostor.Close()
	_ = os.Chmod(socket, 0o666)
	jvm.isRefused("not a socket of its own user's alone")
	_ = os.Chmod(socket, 0o600)
	jvm.isRefused("held by another process")
	jvm.isUnharmed()
}
