package agent

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/hotspot"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/dev/slowtest"
)

// patience bounds every wait, so that a broken agent fails rather than hangs.
const patience = 60 * time.Second

// classes is the folder of the compiled testdata.
var classes string

func TestMain(m *testing.M) {
	if pid := os.Getenv(victimVariable); pid != "" {
		resizeUntilKilled(pid)
	}
	var err error
	classes, err = os.MkdirTemp("", "pooltop-host")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(classes)
	m.Run()
}

// missing skips a test for want of something, except where .ci/run has installed it all.
func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("POOLTOP_NO_SKIP") != "" {
		t.Fatalf("this test needs %s", what)
	}
	t.Skipf("this test needs %s", what)
}

func compile(folder string, classPath ...string) error {
	sources, _ := filepath.Glob(filepath.Join("testdata", folder, "*.java"))
	options := []string{"-source", "8", "-target", "8", "-d", classes, "-cp", strings.Join(classPath, ":")}
	if output, err := exec.Command("javac", append(options, sources...)...).CombinedOutput(); err != nil {
		return fmt.Errorf("javac: %w\n%s", err, output)
	}
	return nil
}

var compileHost = sync.OnceValue(func() error {
	if err := compile("host", classes); err != nil {
		return err
	}
	return os.Remove(filepath.Join(classes, "Kinds$Missing.class"))
})

// A jdk is one of those that the agent is tested on.
type jdk struct {
	name string
	// variable is the environment variable that has the path of its java. The default JDK's is on the PATH.
	variable string
}

var (
	jdk8       = jdk{"8", "POOLTOP_JAVA_8"}
	defaultJDK = jdk{name: "default"}
	newestJDK  = jdk{"newest", "POOLTOP_JAVA_NEWEST"}
	everyJDK   = []jdk{jdk8, defaultJDK, newestJDK}
)

// A jdkTest is a test on one JDK.
type jdkTest struct {
	*testing.T
	jdk jdk
}

// on runs a slow test on each of some JDKs.
func on(t *testing.T, jdks []jdk, test func(jdkTest)) {
	t.Helper()
	slowtest.Skip(t)
	t.Parallel()
	for _, jdk := range jdks {
		t.Run(jdk.name, func(t *testing.T) {
			t.Parallel()
			test(jdkTest{t, jdk})
		})
	}
}

// commandLine returns the words that run Host.
func (j jdk) commandLine(t testing.TB, options ...string) []string {
	t.Helper()
	if _, err := exec.LookPath("javac"); err != nil {
		missing(t, "javac")
	}
	java := "java"
	if j.variable != "" {
		java = os.Getenv(j.variable)
	}
	if java == "" {
		missing(t, "the path of a java in "+j.variable)
	}
	if err := compileHost(); err != nil {
		t.Fatal(err)
	}
	words := append([]string{java, "-Xmx256m", "-XX:+UseSerialGC", "-cp", classes}, options...)
	return append(words, "Host")
}

// A host is a JVM that runs testdata/host/Host.java.
type host struct {
	t       testing.TB
	pid     int
	input   io.WriteCloser
	output  *bufio.Scanner
	logPath string
	// exit has the JVM exit, and waits for that.
	exit func()
}

func (j jdk) start(t testing.TB, options ...string) *host {
	t.Helper()
	return startHost(t, j.commandLine(t, options...))
}

func startHost(t testing.TB, commandLine []string) *host {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	command := exec.Command(commandLine[0], commandLine[1:]...)
	command.Dir = classes
	command.Stderr = log
	input, _ := command.StdinPipe() // these fail only after Start
	output, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	h := &host{t: t, pid: command.Process.Pid, input: input, output: bufio.NewScanner(output), logPath: log.Name()}
	h.exit = sync.OnceFunc(func() {
		input.Close()
		defer time.AfterFunc(patience, func() { _ = command.Process.Kill() }).Stop()
		if err := command.Wait(); err != nil {
			t.Errorf("the JVM ended with %v:\n%s", err, h.log())
		}
	})
	t.Cleanup(h.exit)
	h.answer()
	return h
}

// call runs a static method, such as Orders.start, and returns its result.
func (h *host) call(method string) string {
	h.t.Helper()
	fmt.Fprintln(h.input, method)
	return h.answer()
}

func (h *host) answer() string {
	h.t.Helper()
	for h.output.Scan() {
		if result, found := strings.CutPrefix(h.output.Text(), "="); found {
			return result
		}
	}
	h.t.Fatalf("the JVM has ended:\n%s", h.log())
	return ""
}

func (h *host) want(method, want string) {
	h.t.Helper()
	if got := h.call(method); got != want {
		h.t.Errorf("%s = %s, want %s", method, got, want)
	}
}

// await waits until a method has a result.
func (h *host) await(method, want string) {
	h.t.Helper()
	eventually(h.t, method+" = "+want, func() bool { return h.call(method) == want })
}

// eventually polls another process, which has no way to say when it has changed.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never saw %s", what)
		}
	}
}

func (h *host) log() string {
	text, _ := os.ReadFile(h.logPath)
	return string(text)
}

func (h *host) open() *hotspot.Probe {
	h.t.Helper()
	jvm, err := hotspot.Open(h.t.Context(), h.pid, 50*time.Millisecond, time.Second)
	if err != nil {
		h.t.Fatal(err)
	}
	h.t.Cleanup(jvm.Close)
	return jvm
}

func (h *host) load() *Probe {
	h.t.Helper()
	p, err := Load(h.t.Context(), h.open())
	if err != nil {
		h.t.Fatalf("%v\n%s", err, h.log())
	}
	h.t.Cleanup(p.Close)
	return p
}

// home returns the path of the folder in which the JVM has a file open.
func (h *host) home(fileName string) string {
	h.t.Helper()
	home, found := findHome(h.open().Files(), fileName)
	if !found {
		h.t.Fatalf("the JVM has no %s open", fileName)
	}
	return home.pathInJVM("")
}

// firstSink ends a watch at its first snapshot.
type firstSink struct {
	*probe.Watcher
	stop func()
}

func (s firstSink) Report(snapshot watch.Snapshot) {
	s.Watcher.Report(snapshot)
	s.stop()
}

// firstSnapshot returns what attach --json would print.
func firstSnapshot(t testing.TB, p probe.Probe) *watch.Snapshot {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), patience)
	defer stop()
	sink := firstSink{probe.NewWatcher(probe.Target{}), stop}
	if err := p.Follow(ctx, sink); sink.Samples() == 0 {
		t.Fatal(err)
	}
	return new(sink.Snapshot())
}

// figures puts a pool on one line, with ? for what is unknown.
func figures(pool *watch.Pool) string {
	if pool == nil {
		return "absent"
	}
	line := fmt.Sprintf("%s core %v max %v ceiling %v active %v/%v queue %v/%v cancelled %v %s",
		pool.Kind, pool.Core, pool.Max, pool.Ceiling, pool.Active, pool.Size,
		pool.Queued, pool.QueueLimit, pool.CancelledInQueue, pool.WhenFull)
	return strings.TrimSpace(strings.NewReplacer("unknown", "?", fmt.Sprint(watch.Unbounded), "∞").Replace(line))
}

// sampled returns a pool of a new sample, which has no dump.
func sampled(t testing.TB, p *Probe, name string) *sampledPool {
	t.Helper()
	pools, err := p.sample(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	pool, _ := findPool(pools, name)
	return pool
}

// changes parses a list such as "orders.core=8 orders.max=8".
func changes(list string) []watch.Change {
	var parsed []watch.Change
	for word := range strings.FieldsSeq(list) {
		path, value, _ := strings.Cut(word, "=")
		parsed = append(parsed, watch.Change{Path: watch.Path("pools." + path), Value: value})
	}
	return parsed
}

func set(t testing.TB, p *Probe, list string) {
	t.Helper()
	if err := p.Set(changes(list)...); err != nil {
		t.Fatalf("set %s: %v", list, err)
	}
}

func wantError(t testing.TB, err error, reason string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), reason) {
		t.Errorf("got the error %v, want one with %q", err, reason)
	}
}
