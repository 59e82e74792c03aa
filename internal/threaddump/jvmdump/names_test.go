package jvmdump_test

import (
	"fmt"
	"testing"

	"github.com/pooltop/pooltop/internal/threaddump/jvmdump"
)

func TestAWorkersNumberNeedNotBeLast(t *testing.T) {
	const idleWorker = "\"%s\" #%d prio=5\n- parking to wait for <0x%d> (a x.Y)\n" +
		"at j.ThreadPoolExecutor.getTask(T.java:1)\nat j.ThreadPoolExecutor.runWorker(T.java:1)\n"
	const twoPools = ""
	for _, test := range []struct {
		first, second string
		secondQueue   int
		want          string
	}{
		{"es[node-1][search][T#1]", "es[node-1][search][T#2]", 1, "es[node-1][search]"},
		{"es[1][search][T#1]", "es[1][search][T#2]", 1, "es[1][search]"},
		{"es[n][search][T#1]", "es[n][write][T#2]", 1, twoPools},
		{"Timer [#1]", "Timer [#10]", 1, "Timer"},
		{"http-listener-1(1)", "http-listener-1(2)", 1, "http-listener-1"},
		{"Container#0-0-C-1", "Container#0-1-C-1", 2, "Container#0"},
		{"Container#0-0-C-1", "Container#1-0-C-1", 2, twoPools},
		{"Container#0-1", "Container#1-1", 2, twoPools},
		{"[STUCK] ExecuteThread: '1' for queue: 'a'", "[ACTIVE] ExecuteThread: '2' for queue: 'a'", 1,
			"ExecuteThread for queue: 'a'"},
		{"RMI TCP Connection(1)-10.0.0.1", "RMI TCP Connection(idle)", 1, "RMI TCP Connection"},
		{"Camel (a) thread #1 - seda://b", "Camel (a) thread #2 - seda://b", 1, "Camel (a) - seda://b"},
		{"Thread-1 (ActiveMQ-client)", "Thread-2 (ActiveMQ-client)", 1, "ActiveMQ-client"},
		{"Executor #1 for node", "Executor #2 for node", 1, "Executor for node"},
		{"io-worker-1 @coroutine#5", "io-worker-2", 1, "io"},
		{"io-1-worker", "io-2-worker", 1, "io-N-worker"},
		{"HikariPool-1 housekeeper", "HikariPool-2 housekeeper", 2, twoPools},
	} {
		text := fmt.Sprintf(idleWorker, test.first, 1, 1) + fmt.Sprintf(idleWorker, test.second, 2, test.secondQueue)
		threads := readOne(t, jvmdump.Text, text).Threads
		got := twoPools
		if threads[0].Group == threads[1].Group {
			got = threads[0].Group.Name
		}
		if got != test.want {
			t.Errorf("%q and %q share the pool %q, want %q", test.first, test.second, got, test.want)
		}
	}
}
