package jvmdump_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
	"github.com/pooltop/pooltop/internal/threaddump/jvmdump"
)

const frame = "\tat shop.Cart.add(Cart.java:1)\n"

func readOne(t *testing.T, format threaddump.Format, text string) threaddump.Dump {
	t.Helper()
	dumps, err := format.Read(text)
	if err != nil || len(dumps) != 1 {
		t.Fatalf("got %d dumps and the error %v, want one dump in:\n%s", len(dumps), err, text)
	}
	return dumps[0]
}

func TestAHeaderGivesIDsAndTimes(t *testing.T) {
	dump := readOne(t, jvmdump.Text, "2026-01-02 03:04:05\nFull thread dump OpenJDK:\n"+
		`"a "b"" #7 prio=5 cpu=1,50ms elapsed=9.00s tid=0x1 nid=0x1a runnable`+"\n"+frame+
		`"VM Thread" os_prio=0 elapsed=12.00s tid=0x2`+"\nJNI global refs: 1\n")
	if dump.Taken.Format(time.DateTime) != "2026-01-02 03:04:05" || dump.Uptime != 12*time.Second || dump.Line != 2 {
		t.Errorf("the dump is %+v", dump)
	}
	got := dump.Threads[0]
	wantCPU := watch.Known(1500 * time.Microsecond)
	if len(dump.Threads) != 1 || got.Name != `a "b"` || got.ID != 7 || got.OSID != 26 || got.CPU != wantCPU {
		t.Errorf("the threads are %+v", dump.Threads)
	}
}

func TestEveryFormatGivesLocksAlike(t *testing.T) {
	const header = "\"t\" #1 prio=5\njava.lang.Thread.State: "
	const park = "at jdk.internal.misc.Unsafe.park(Native Method)\n"
	tests := map[string]struct {
		format     threaddump.Format
		text, want string
	}{
		"a monitor": {
			jvmdump.Text,
			header + "BLOCKED (on object monitor)\n" + frame +
				"- waiting to lock <0x0a> (a x.A)\n- locked <0x0b> (a x.B)\n",
			"blocked on A@a, holds [B@b], timeout false",
		},
		"a monitor that wait has released": {
			jvmdump.Text,
			header + "WAITING\nat java.lang.Object.wait(Native Method)\n" +
				"- waiting on <0x0a> (a x.A)\n- locked <0x0a> (a x.A)\n",
			"waiting on , holds [], timeout false",
		},
		"a monitor to be taken back after wait": {
			jvmdump.Text,
			header + "BLOCKED\n" + frame + "- waiting to re-lock in wait() <0x0a> (a x.A)\n- locked <0x0a> (a x.A)\n",
			"blocked on A@a, holds [], timeout false",
		},
		"tryLock, and an owned synchroniser": {
			jvmdump.Text,
			header + "TIMED_WAITING\n" + park + "- parking to wait for <0x0a> (a j.ReentrantLock$NonfairSync)\n" +
				"at j.ReentrantLock.tryLock(R.java:1)\n- <0x0b> (a j.ReentrantLock$FairSync)\n",
			"blocked on ReentrantLock@a, holds [ReentrantLock@b], timeout true",
		},
		"an idle thread on its queue's monitor": {
			jvmdump.Text,
			header + "BLOCKED\nat j.ReferenceQueue.remove(R.java:1)\n- waiting to lock <0x0a> (a x.A)\n",
			"idle on , holds [], timeout false",
		},
		"a class's initialiser": {
			jvmdump.Text,
			header + "RUNNABLE\nat x.A.<clinit>(A.java:1)\n- waiting on the Class initialization monitor for x.B\n",
			"blocked on the initialisation of x.B, holds [the initialisation of x.A], timeout false",
		},
		"the JDK's JSON": {
			jvmdump.JSON,
			`{"threadDump": {"threads": [{"tid": "1", "state": "BLOCKED", "blockedOn": "x.A@a",
				"monitorsOwned": [{"locks": ["x.B@b"]}], "stack": ["shop.Cart.add(Cart.java:1)"]}]}}`,
			"blocked on A@a, holds [B@b], timeout false",
		},
		"the JSON of Boot 1": {
			jvmdump.JSON,
			`[{"threadName": "t", "threadState": "BLOCKED", "lockInfo": {"className": "x.A", "identityHashCode": 10},
				"lockedSynchronizers": [{"className": "x.B", "identityHashCode": 11}],
				"stackTrace": [{"className": "shop.Cart", "methodName": "add"}]}]`,
			"blocked on A@a, holds [B@b], timeout false",
		},
	}
	for name, test := range tests {
		thread := readOne(t, test.format, test.text).Threads[0]
		const format = "%s on %s, holds %v, timeout %v"
		got := fmt.Sprintf(format, thread.State, thread.BlockedOn, thread.HeldLocks, thread.HasTimeout)
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAThreadsNameGivesItsPool(t *testing.T) {
	for name, want := range map[string]string{
		"main":                  " ",
		"hystrix-stock-3":       "stock hystrix",
		"http-nio-8080-exec-12": "http-nio-8080 tomcat",
		"catalina-exec-1":       "catalina tomcat",
		"mail-exec-1":           "mail-exec threads",
		"pool-2-thread-1":       "pool-2 threads",
		"mail-worker-1":         "mail threads",
		"#12":                   "unnamed threads",
	} {
		group := readOne(t, jvmdump.Text, `"`+name+"\" #1 prio=5\n"+frame).Threads[0].Group
		if got := group.Name + " " + string(group.Kind); got != want {
			t.Errorf("%s is of %q, want %q", name, got, want)
		}
	}
}

func TestACutDumpSaysWhere(t *testing.T) {
	const jsonThread = `{"tid": "1", "stack": ["a.B.c(B.java:1)"]}`
	tests := map[string]struct {
		format threaddump.Format
		text   string
		cutAt  int
	}{
		"text with its trailer":    {jvmdump.Text, "\"t\" #1 prio=5\n" + frame + "JNI global refs: 1\n", 0},
		"text without its trailer": {jvmdump.Text, "\"t\" #1 prio=5\n" + frame + "a log's line\n", 2},
		"Actuator's text":          {jvmdump.Text, "\"t\" - Thread t@1\n" + frame, 0},
		"whole JSON":               {jvmdump.JSON, "log\n" + `{"threads": [` + jsonThread + "]}", 0},
		"cut JSON":                 {jvmdump.JSON, "log\n" + `{"threads": [` + "\n" + jsonThread + `, {"ti`, 3},
	}
	for name, test := range tests {
		if dump := readOne(t, test.format, test.text); dump.CutAt != test.cutAt || len(dump.Threads) != 1 {
			t.Errorf("%s: %d threads, cut at %d; want one, cut at %d", name, len(dump.Threads), dump.CutAt, test.cutAt)
		}
	}
}

func TestHiddenClassesAndALogsExceptionAreNotFrames(t *testing.T) {
	text := "\"t\" #1 prio=5\n" + frame + "\tat shop.Cart$$Lambda$7/0x01.run(Unknown Source)\n" +
		"\tat java.lang.invoke.LambdaForm$DMH/0x00007f50d4212c00.invokeVirtual(java.base@21/LambdaForm$DMH)\n" +
		"\tat java.lang.invoke.LambdaForm$MH/1826771953.invoke(LambdaForm$MH)\n" +
		"java.io.IOException: reset\n\tat shop.Log.write(Log.java:2)\n"
	got := readOne(t, jvmdump.Text, text).Threads[0].Stack.Frames
	if want := []watch.Frame{{Function: "shop.Cart.add", Location: "Cart.java:1"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestARepeatedIDBeginsAnotherDump(t *testing.T) {
	dumps, err := jvmdump.ReadText(strings.Repeat("\"t\" - Thread t@1\n"+frame, 2))
	if err != nil || len(dumps) != 2 {
		t.Errorf("got %d dumps and the error %v, want two dumps", len(dumps), err)
	}
}

func TestWhatADumpLeavesOutIsACaveat(t *testing.T) {
	const stack = `"stack": ["a.B.c(B.java:1)"]}]}`
	for want, dump := range map[string]threaddump.Dump{
		"virtual threads": readOne(t, jvmdump.Text, "\"VirtualThread-unparker\" #1 prio=5\n"+frame),
		"no lock data":    readOne(t, jvmdump.JSON, `{"threads": [{`+stack),
		"owner of a ReentrantLock": readOne(t, jvmdump.JSON,
			`{"threads": [{"state": "WAITING", "parkBlocker": {"object": "j.ReentrantLock$Sync@1"}, `+stack),
	} {
		if !strings.Contains(dump.Caveat, want) {
			t.Errorf("the caveat is %q, want one about %s", dump.Caveat, want)
		}
	}
}

func TestActuatorsCountsShowThatAThreadHasWoken(t *testing.T) {
	const text = `{"threads": [{"blockedCount": 2, "waitedCount": 3, "stackTrace": [{"className": "a.B"}]}]}`
	if got := readOne(t, jvmdump.JSON, text).Threads[0].WaitCount; got != 5 {
		t.Errorf("WaitCount is %d, want 5", got)
	}
}

func TestRepeatedNamesAreOnePoolIfTheDumpNamesTheirExecutor(t *testing.T) {
	const stack = `"stack": ["a.B.c(B.java:1)"]`
	const threads = `[{"name": "w-1", ` + stack + `}, {"name": "w-2", ` + stack + `}, {"name": "w-1", ` + stack + `}]`
	for container, want := range map[string]bool{"Executor@1": true, "<root>": false} {
		text := `{"threadDump": {"container": "` + container + `", "threads": ` + threads + `}}`
		dump := readOne(t, jvmdump.JSON, text)
		if onePool := dump.Threads[0].Group == dump.Threads[2].Group; onePool != want {
			t.Errorf("in %s the threads are %+v", container, dump.Threads)
		}
	}
}
