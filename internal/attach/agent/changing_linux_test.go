package agent

import (
	"regexp"
	"slices"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/dev/controltest"
)

func keepsTheContract(t jdkTest) {
	t.Helper()
	h := t.jdk.start(t)
	h.call("Orders.start")
	traits := h.call("Orders.traits")
	controltest.Run(t.T, h.load())
	h.want("Orders.traits", traits) // the new workers are like the old
}

// This is the one test on a JVM that is not behind slowtest.
func TestAJVMKeepsTheContractOfControls(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles and starts a Java program")
	}
	keepsTheContract(jdkTest{t, defaultJDK})
}

func TestTheOtherJDKsKeepTheContractOfControls(t *testing.T) {
	on(t, []jdk{jdk8, newestJDK}, keepsTheContract)
}

func TestAChangeIsLoggedWithItsOldValue(t *testing.T) {
	on(t, []jdk{defaultJDK}, func(t jdkTest) {
		h := t.jdk.start(t)
		h.call("Orders.start")
		p := h.load()
		watcher := probe.NewWatcher(probe.Target{Probe: p})
		feed := watcher.Subscribe(10, watch.Changed)
		go watcher.Run(t.Context())
		eventually(t, "a snapshot", func() bool { return watcher.Samples() > 0 })

		set(t, p, "orders.max=3 orders.keep_alive=2m")
		if snapshot := watcher.Snapshot(); snapshot.Pool("orders").Max.Value != 3 {
			t.Errorf("just after the change, the pool is %s", figures(snapshot.Pool("orders")))
		}
		const want = "set pools.orders.max=3 (was 2), pools.orders.keep_alive=120s (was 60s)"
		if events, _ := feed.Read(); len(events) != 1 || events[0].Text != want {
			t.Errorf("got the events %+v, want %q", events, want)
		}
		logged := regexp.MustCompile(`pooltop agent: changed pools\.orders@\w+\.max from 2 to 3\n`)
		eventually(t, "the line in the JVM's log", func() bool { return logged.MatchString(h.log()) })
	})
}

func TestWhatIsUnsafeIsRefusedWithItsReason(t *testing.T) {
	on(t, everyJDK, func(t jdkTest) {
		h := t.jdk.start(t)
		h.call("Kinds.start")
		p := h.load()
		before := p.Settings()
		for list, reason := range map[string]string{
			"linked.core=5":                        "pools.linked.core=5: core 5 would be more than max 4",
			"linked.max=1":                         "core 2 would be more than max 1",
			"linked.core=0 linked.max=0":           "max must be at least 1",
			"linked.core=1 linked.max=1":           "could not be undone",
			"linked.max=3000000000":                "cannot take the value 3000000000",
			"linked.queue=5":                       "KEY is one of core, max, keep_alive",
			"stock.max=3":                          "Hystrix sets the pool's limits again",
			"closed.max=3":                         "shut down",
			"own.max=3":                            "overrides setCorePoolSize",
			"timer.max=9":                          "never grows beyond core",
			"timer.core=0":                         "scheduled pool with core 0",
			"single.core=2 single.max=2":           "run its tasks in order",
			"single-timer.core=2":                  "run its tasks in order",
			"stealing.core=3":                      "ForkJoinPool",
			"expiring.keep_alive=0":                "core workers time out",
			"twin.max=9":                           "name one of twin@",
			"hidden.max=9":                         "no pool",
			"transfer.core=2000 transfer.max=2000": "over 1000 workers",
		} {
			wantError(t, p.Set(changes("array.max=9 "+list)...), reason)
		}
		for name, reason := range map[string]string{
			"transfer": "depth is unknown", "own": "overrides purge", "closed": "shut down",
		} {
			wantError(t, p.Do(watch.Action{Verb: watch.Purge, Target: name}), reason)
		}
		wantError(t, p.Do(watch.Action{Verb: watch.Interrupt, Target: "linked-1"}), "frees no socket read")
		sampled(t, p, "array")
		if after := p.Settings(); !slices.Equal(before, after) {
			t.Errorf("the settings have gone from\n%v\nto\n%v", before, after)
		}
		set(t, p, "cached.max=8 timer.core=3")
		set(t, p, "cached.max=unbounded timer.core=2")
	})
}

func TestAChangeThatFailsHalfWayIsUndoneInEveryPool(t *testing.T) {
	on(t, everyJDK, func(t jdkTest) {
		h := t.jdk.start(t)
		h.call("Orders.start")
		h.call("Traps.breakFactory")
		p := h.load()
		before := p.Settings()
		err := p.Set(changes("orders.max=5 orders.keep_alive=1s barren.core=3 barren.max=3")...)
		wantError(t, err, "setCorePoolSize threw java.lang.OutOfMemoryError")
		sampled(t, p, "barren")
		if after := p.Settings(); !slices.Equal(before, after) {
			t.Errorf("the settings have gone from\n%v\nto\n%v", before, after)
		}
	})
}

func TestAChangeThatHangsIsGivenUpAndUndone(t *testing.T) {
	on(t, everyJDK, func(t jdkTest) {
		h := t.jdk.start(t)
		h.call("Traps.holdLocks")
		first, second := h.load(), h.load()
		wantError(t, first.Set(changes("locked.core=3 locked.max=3")...), "will be undone")
		wantError(t, second.Set(changes("locked.max=4")...), "only one is made at a time")
		first.Close() // the undoing does not depend on pooltop
		h.call("Traps.release")
		h.await("Residue.threads", "1")
		h.want("Traps.lockedLimits", "2/2")
		set(t, second, "locked.max=4")
	})
}
