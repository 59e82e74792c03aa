package scenarios_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

const running = `
duration: 10s
backends: {b: {latency: 1s}}
pools:
  threads: {core: 2, queue: 5}
  slots: {kind: borrow, max: 2}
  default: {kind: process, max: 2, per_user: 1}
commands: {c: {pool: threads, timeout: 2s}}
loaders: {l: {items: 10, consumers: 2}}
loads:
  main: {rate: 1/s, arrivals: even, do: [{id: nap, sleep: 1s}, {submit: threads, do: [block: 100ms]}]}
`

func TestReloadAppliesWhatASaveChanged(t *testing.T) {
	for _, test := range []struct{ old, saved, changed, told string }{
		{"duration", "# a comment\nduration", "", "[] <nil>"},
		{"core: 2", "core: 4", "set pools.threads.core=4", "[] <nil>"},
		{", queue: 5", "", "set pools.threads.queue=unbounded", "[] <nil>"},
		{"borrow, max: 2", "borrow, max: 3", "set pools.slots.max=3", "[] <nil>"},
		{"per_user: 1", "per_user: 2, queue: 1", "set pools.default.queue=1, pools.default.per_user=2", "[] <nil>"},
		{"consumers: 2", "consumers: 3", "set loaders.l.consumers=3", "[] <nil>"},
		{"duration", "timers: 3\nduration", "set timers=3", "[] <nil>"},
		{"sleep: 1s", "sleep: 2s", "set steps.nap.sleep=2s", "[] <nil>"},
		{"block: 100ms", "block: 200ms", "set block=200ms on line 11", "[] <nil>"},
		{"threads, do", "threads, wait: 0s, do", "set wait=0s on line 11", "[] <nil>"},
		{
			"commands: {c: {pool: threads",
			"  more: {}\ncommands: {c: {pool: more",
			"add the pool more; set commands.c.pool=more",
			"[] <nil>",
		},
		{
			"10s\nbackends: {b: {latency: 1s",
			"20s\nbackends: {b: {latency: 2s",
			"set backends.b.latency=2s",
			"[duration] <nil>",
		},
		{"block: 100ms", "cpu: 100ms", "", "[the new steps of load main] <nil>"},
		{"loaders: {l:", "loaders: {k:", "", "[adding loader k removing loader l] <nil>"},
		{"core: 2", "core: 4, kind: tomcat", "", "[] test.yaml:5: pool threads: kind cannot be changed while it runs"},
		{
			"per_user: 1",
			"host: 'https://jobs.invalid'",
			"",
			"[] test.yaml:7: pool default: jobs.invalid is not on loopback",
		},
	} {
		t.Run(test.saved, func(t *testing.T) {
			run := start(t, parse(t, running), virtual)
			stepTo(t, run, 2*time.Second)
			feed := run.Subscribe(100, watch.Changed)

			told := fmt.Sprint(run.Reload(parse(t, strings.Replace(running, test.old, test.saved, 1))))

			var changed []string
			events, _ := feed.Read()
			for _, e := range events {
				changed = append(changed, e.Text)
			}
			if got := strings.Join(changed, "; "); got != test.changed || !strings.HasPrefix(told, test.told) {
				t.Errorf("it changed %q and told %s; want %q and %s", got, told, test.changed, test.told)
			}
			if report := finish(t, run); report.Loads["main"].Requests != 10 {
				t.Errorf("the arrivals were disturbed: %+v", report.Loads)
			}
		})
	}
}

func TestReloadKeepsLiveChangesThatTheSaveLeavesAlone(t *testing.T) {
	run := start(t, parse(t, running), virtual)
	save := func(replacements ...string) error {
		_, err := run.Reload(parse(t, strings.NewReplacer(replacements...).Replace(running)))
		return err
	}
	has := func(core, queue int) {
		t.Helper()
		if p := run.Snapshot().Pools[0]; p.Core.Value != core || p.QueueLimit.Value != queue {
			t.Errorf("core is %v and the queue %v, want %d and %d", p.Core, p.QueueLimit, core, queue)
		}
	}
	_ = run.Set(watch.Change{Path: "pools.threads.core", Value: "7"})

	_ = save("queue: 5", "queue: 6")
	has(7, 6)
	err := save("queue: 5", "queue: 8, max: 3")
	if err == nil || !strings.Contains(err.Error(), "max 3 is below core 7") {
		t.Errorf("a save at odds with the live change gave %v", err)
	}
	has(7, 6)
	_ = save("core: 2", "core: 3", "block: 100ms", "block: 1m")
	has(3, 5)
	if report := finish(t, run); report.Pools["threads"].Rejected == 0 {
		t.Error("the slower step was not taken up")
	}
}

func TestReloadTakesUpAnEditThatAnEarlierSaveCouldNot(t *testing.T) {
	run := start(t, parse(t, running), virtual)
	for _, steps := range []string{"sleep: 5s}, {cpu: 1ms", "sleep: 5s"} {
		_, _ = run.Reload(parse(t, strings.Replace(running, "sleep: 1s", steps, 1)))
	}
	if slowest := finish(t, run).Loads["main"].Max.Value; slowest != 5000 {
		t.Errorf("the slowest request took %v ms", slowest)
	}
}
