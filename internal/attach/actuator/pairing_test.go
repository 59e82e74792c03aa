package actuator

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/meters"
)

func executor(name string, active, size int) watch.Pool {
	return watch.Pool{Name: name, Kind: watch.JDKKind, Active: watch.Known(active), Size: watch.Known(size)}
}

// dumpOf gives each pool one worker, which is named after the pool.
func dumpOf(pools ...watch.Pool) watch.Snapshot {
	for i := range pools {
		pools[i].Workers = []watch.Thread{{ThreadRef: watch.ThreadRef{Name: pools[i].Name}}}
	}
	return watch.Snapshot{Pools: pools}
}

// owners lists each pool as NAME=WORKER.
func owners(s watch.Snapshot) string {
	var entries []string
	for _, pool := range s.Pools {
		entry := pool.Name + "="
		for _, worker := range pool.Workers {
			entry += worker.Name
		}
		entries = append(entries, entry)
	}
	return strings.Join(entries, " ")
}

func TestPoolsOfDifferentNamesAreJoinedWhereTheEvidenceSettlesIt(t *testing.T) {
	type pools = []watch.Pool
	tests := map[string]struct {
		measured, dumped pools
		want             string
	}{
		"Jetty's default name": {
			pools{{Name: "jetty", Kind: meters.JettyKind}}, pools{{Name: "qtp1234"}}, "jetty=qtp1234",
		},
		"two Jetty servers": {
			pools{{Name: "jetty", Kind: meters.JettyKind}},
			pools{{Name: "qtp1"}, {Name: "qtp2"}},
			"qtp1=qtp1 qtp2=qtp2 jetty=",
		},
		"similar names": {
			pools{executor("mailTaskExecutor", 0, 4), executor("smsExecutor", 0, 4)},
			pools{executor("sms-async", 0, 4), executor("Mail-Pool", 0, 4)},
			"smsExecutor=sms-async mailTaskExecutor=Mail-Pool",
		},
		"a similar name, but no threads yet": {
			pools{executor("mailExecutor", 0, 0)}, pools{executor("mail", 0, 2)}, "mail=mail mailExecutor=",
		},
		"the only pool of its size": {
			pools{executor("orders", 1, 6)},
			pools{executor("pool-1", 0, 2), executor("pool-2", 3, 6)},
			"pool-1=pool-1 orders=pool-2",
		},
		"two pools of its size": {
			pools{executor("orders", 0, 6)},
			pools{executor("pool-1", 0, 6), executor("pool-2", 1, 6)},
			"pool-1=pool-1 pool-2=pool-2 orders=",
		},
		"one full pool, and the other by elimination": {
			pools{executor("orders", 6, 6), executor("mail", 1, 6)},
			pools{executor("pool-1", 0, 6), executor("pool-2", 6, 6)},
			"mail=pool-1 orders=pool-2",
		},
	}
	for name, test := range tests {
		merged := new(merger).merge(dumpOf(test.dumped...), watch.Snapshot{Pools: test.measured})
		if got := owners(merged); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestAnOldDumpKeepsItsJoinsAndMakesNoneBySize(t *testing.T) {
	var pools merger
	var got []string
	for age, size := range []int{2, 5} {
		dumped := dumpOf(executor("pool-1", 0, 2), executor("pool-2", 0, 5))
		dumped.DumpAge = time.Duration(age) * time.Minute
		measured := watch.Snapshot{Pools: []watch.Pool{executor("orders", 0, size)}}
		got = append(got, owners(pools.merge(dumped, measured)))
	}
	if want := "[orders=pool-1 pool-2=pool-2 orders=pool-1 pool-2=pool-2]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
