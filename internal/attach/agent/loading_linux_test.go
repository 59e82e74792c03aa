package agent

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/hotspot"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantGone(t testing.TB, path string) {
	t.Helper()
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%s is still there", path)
	}
}

func TestThirtyLoadsLeaveNoThreadAndNoLoader(t *testing.T) {
	on(t, everyJDK, func(t jdkTest) {
		h := t.jdk.start(t)
		h.call("Orders.start")
		for i := range 30 {
			p := h.load()
			set(t, p, fmt.Sprintf("orders.core=%d orders.max=%[1]d", 3+i)) // a new worker must not pin the loader
			if i == 0 {
				h.want("Residue.hasLoader", "true")
			}
			p.Close()
		}
		h.await("Residue.threads", "0")
		h.await("Residue.hasLoader", "false")
		if t.jdk != jdk8 {
			h.want("Residue.isJdkOpen", "false")
		}

		h.want("Residue.readsManifests", "true")
		var jars []string
		for _, path := range h.open().Files().Open {
			if strings.Contains(path, homePrefix) {
				jars = append(jars, path)
			}
		}
		home := h.home(jarName())
		if left, _ := filepath.Glob(home + "/*"); len(left) != 1 || len(slices.Compact(jars)) != 1 {
			t.Errorf("the home has %q, and the JVM has %q open; want one jar", left, jars)
		}
		h.exit()
		wantGone(t, home)
	})
}

func TestAJarAtThePathOfARemovedOneIsNotServed(t *testing.T) {
	on(t, everyJDK, func(t jdkTest) {
		h := t.jdk.start(t)
		h.load()
		must(t, os.RemoveAll(h.home(jarName()))) // as a cleaner of /tmp would
		h.load()                                 // from a new path, though the entry class is the old jar's
		home := h.home(jarName())
		must(t, os.Remove(filepath.Join(home, jarName())))

		jar, err := os.Create(filepath.Join(home, jarName()))
		must(t, err)
		archive := zip.NewWriter(jar)
		_, err = archive.Create("planted")
		must(t, errors.Join(err, archive.Close(), jar.Close()))
		h.want("Residue.seesPlantedFile", "false")
	})
}

func TestAnAgentWhoseClientHasGoneEnds(t *testing.T) {
	on(t, everyJDK, func(t jdkTest) {
		h := t.jdk.start(t)
		jvm := h.open()
		home, err := makeHome(jvm.Files())
		must(t, err)
		session, err := newSession(home)
		must(t, err)
		must(t, errors.Join(session.requests.Close(), session.replies.Close(), session.standIn.Close()))
		jar := home.pathInJVM(jarName())
		must(t, jvm.LoadAgent(t.Context(), jar, jar+","+home.pathInJVM(session.name)))
		h.await("Residue.threads", "0")
		wantGone(t, home.pathInJVM(session.name))
	})
}

// victimVariable makes the test binary a pooltop that is to be killed. It has the pid of a JVM.
const victimVariable = "POOLTOP_TEST_VICTIM"

// resizeUntilKilled prints a line before each step.
func resizeUntilKilled(pidText string) {
	pid, _ := strconv.Atoi(pidText)
	jvm, err := hotspot.Open(context.Background(), pid, time.Second, time.Second)
	if err != nil {
		panic(err)
	}
	fmt.Println("loading")
	p, err := Load(context.Background(), jvm)
	if err != nil {
		panic(err)
	}
	for i := 0; ; i++ {
		fmt.Println("resizing")
		_ = p.Set(changes(fmt.Sprintf("orders.core=%d orders.max=%[1]d", 2+i%2))...) // the test checks the pool
	}
}

func TestKillingPooltopLeavesTheJVMWell(t *testing.T) {
	on(t, everyJDK, func(t jdkTest) {
		h := t.jdk.start(t)
		h.call("Orders.start")
		h.load().Close()
		home := h.home(jarName())
		t.Cleanup(func() { must(t, os.RemoveAll(home)) }) // a victim may leave pipes in it
		for round := range 12 {
			victim := exec.Command(os.Args[0])
			victim.Env = append(os.Environ(), fmt.Sprint(victimVariable, "=", h.pid))
			output, _ := victim.StdoutPipe() // it fails only after Start
			must(t, victim.Start())
			steps := bufio.NewScanner(output)
			for range 1 + round/6 {
				if !steps.Scan() {
					t.Fatal("the victim has ended by itself")
				}
			}
			time.Sleep(time.Duration(round%6) * 3 * time.Millisecond) // to vary the moment; any moment must do
			must(t, victim.Process.Kill())
			_ = victim.Wait() // it reports the signal

			h.await("Residue.threads", "0")
			if limits := h.call("Orders.limits"); limits != "2/2" && limits != "3/3" {
				t.Errorf("round %d has left core/max at %s", round, limits)
			}
		}
		set(t, h.load(), "orders.core=4 orders.max=4")
		if strings.Contains(h.log(), "Exception") {
			t.Errorf("the JVM has logged\n%s", h.log())
		}
	})
}

func javaagentOption(t testing.TB) string {
	t.Helper()
	jar := filepath.Join(t.TempDir(), "pooltop-agent.jar")
	must(t, os.WriteFile(jar, []byte(Jar), 0o600))
	return "-javaagent:" + jar
}

func TestJavaagentIsReachedWithoutALoad(t *testing.T) {
	on(t, everyJDK, func(t jdkTest) {
		options := []string{javaagentOption(t)}
		if t.jdk != jdk8 {
			options = append(options, "-XX:-EnableDynamicAgentLoading")
		}
		h := t.jdk.start(t, options...)
		h.call("Orders.start")
		first, second := h.load(), h.load()
		if log := h.log(); log != "" {
			t.Errorf("the JVM has logged %q", log)
		}
		for _, thread := range firstSnapshot(t, first).Threads() {
			if strings.HasPrefix(thread.Name, "pooltop") && thread.State == watch.Sleeping {
				t.Errorf("%s is shown as busy", thread.Name)
			}
		}
		set(t, first, "orders.core=3 orders.max=3")
		if pool := sampled(t, second, "orders"); pool.Core.Value != 3 {
			t.Errorf("the other session sees %s", figures(&pool.Pool))
		}

		must(t, os.RemoveAll(h.home(listenerMarker))) // as a cleaner of /tmp would
		jvm := h.open()
		eventually(t, "a new home", func() bool {
			_, found := findHome(jvm.Files(), listenerMarker)
			return found
		})
		h.load()
		home := h.home(listenerMarker)
		h.exit()
		wantGone(t, home)
	})
}

func TestAJavaagentThatCannotStartLeavesTheJVMRunning(t *testing.T) {
	on(t, []jdk{jdk8, defaultJDK}, func(t jdkTest) {
		h := t.jdk.start(t, javaagentOption(t), "-Djava.security.manager")
		if log := h.log(); !strings.Contains(log, "pooltop agent: cannot start") {
			t.Errorf("the JVM has logged %q", log)
		}
	})
}

// rewordedJar returns the jar with one of the agent's messages in capitals.
func rewordedJar(t testing.TB, words string) []byte {
	t.Helper()
	original, err := zip.NewReader(strings.NewReader(Jar), int64(len(Jar)))
	must(t, err)
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	for _, file := range original.File {
		content, err := fs.ReadFile(original, file.Name)
		must(t, err)
		copied, err := archive.Create(file.Name)
		must(t, err)
		_, err = copied.Write(bytes.ReplaceAll(content, []byte(words), []byte(strings.ToUpper(words))))
		must(t, err)
	}
	must(t, archive.Close())
	return jar.Bytes()
}

func TestANewerJarRunsItsOwnCodeBesideTheOld(t *testing.T) {
	on(t, everyJDK, func(t jdkTest) {
		h := t.jdk.start(t)
		older := h.load().client
		jvm := h.open()
		home, _ := findHome(jvm.Files(), jarName())
		jar := home.pathInJVM("newer.jar")
		must(t, os.WriteFile(jar, rewordedJar(t, "does not know"), 0o600))
		newer, err := startSession(t.Context(), home, func(session *session) error {
			return jvm.LoadAgent(t.Context(), jar, jar+","+home.pathInJVM(session.name))
		})
		must(t, err)
		defer newer.close()
		wantError(t, newer.ask(t.Context(), "dance", nil, nil), "DOES NOT KNOW")
		wantError(t, older.ask(t.Context(), "dance", nil, nil), "does not know")
	})
}

// wantFailedLoad checks that a load says why it fails, and that dumps can still be taken.
func (h *host) wantFailedLoad(reason string) {
	h.t.Helper()
	jvm := h.open()
	_, err := Load(h.t.Context(), jvm)
	wantError(h.t, err, reason)
	if snapshot := firstSnapshot(h.t, jvm); len(snapshot.Stacks) == 0 {
		h.t.Error("the dump has no stacks")
	}
}

func TestALoadFailsWhereItIsForbidden(t *testing.T) {
	on(t, []jdk{defaultJDK, newestJDK}, func(t jdkTest) {
		t.jdk.start(t, "-XX:-EnableDynamicAgentLoading").wantFailedLoad("start it with -javaagent")
	})
}

func TestALoadFailsUnderASecurityManager(t *testing.T) {
	on(t, []jdk{jdk8, defaultJDK}, func(t jdkTest) {
		h := t.jdk.start(t)
		h.call("Residue.forbidEverything")
		h.wantFailedLoad("SecurityManager")
		must(t, os.RemoveAll(h.home(jarName()))) // which had to stay, since the jar is on the class path
	})
}

func TestALoadFailsInARuntimeWithoutInstrumentation(t *testing.T) {
	on(t, []jdk{defaultJDK}, func(t jdkTest) {
		commandLine := t.jdk.commandLine(t)
		runtime := filepath.Join(t.TempDir(), "runtime")
		must(t, exec.Command("jlink", "--add-modules", "java.base", "--output", runtime).Run())
		commandLine[0] = filepath.Join(runtime, "bin", "java")
		startHost(t, commandLine).wantFailedLoad("lacks the module java.instrument")
	})
}

func TestWatchingGoesOnWithDumpsIfTheAgentEnds(t *testing.T) {
	on(t, []jdk{defaultJDK}, func(t jdkTest) {
		h := t.jdk.start(t)
		h.call("Orders.start")
		p := h.load()
		must(t, p.client.requests.Close())
		snapshot := firstSnapshot(t, p)
		if !strings.Contains(snapshot.Notice, "The agent has ended") || snapshot.Pool("orders").Queued.Known {
			t.Errorf("got the notice %q, and %s", snapshot.Notice, figures(snapshot.Pool("orders")))
		}
	})
}

func TestTheAgentIsLoadedIntoAContainer(t *testing.T) {
	on(t, everyJDK, func(t jdkTest) {
		container := []string{"unshare", "--mount", "--net", "--pid", "--fork", "--mount-proc"}
		if exec.Command(container[0], append(container[1:], "true")...).Run() != nil {
			t.Skip("this test needs the right to make namespaces")
		}
		commandLine := t.jdk.commandLine(t, "-cp", "/tmp/classes")
		if t.jdk == defaultJDK { // the other JDKs may be in a folder of root's alone
			asNobody := []string{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"}
			commandLine = slices.Concat(asNobody, commandLine)
		}
		const ownTmp = `mount -t tmpfs tmpfs /tmp && mkdir /tmp/classes && cp *.class /tmp/classes && cd / && exec "$@"`
		h := startHost(t, slices.Concat(container, []string{"sh", "-c", ownTmp, "sh"}, commandLine))
		child, err := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", h.pid))
		must(t, err)
		h.pid, err = strconv.Atoi(strings.TrimSpace(string(child)))
		must(t, err)

		h.call("Orders.start")
		set(t, h.load(), "orders.core=3 orders.max=3")
		h.want("Orders.limits", "3/3")
		wantGone(t, h.home(jarName())) // from this namespace's /tmp
	})
}
