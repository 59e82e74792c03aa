package actuator

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/meters"
	"github.com/pooltop/pooltop/internal/dev/probetest"
)

func TestAMeasuredPoolGetsItsWorkersOnlyWhereTheyAreSurelyItsOwn(t *testing.T) {
	tests := []struct {
		measured watch.Pool
		dumped   []string
		want     string // each pool's name, and how many workers it has
	}{
		{watch.Pool{Name: "mail"}, []string{"mail"}, "mail 1"},
		{watch.Pool{Name: "applicationTaskExecutor"}, []string{"task"}, "applicationTaskExecutor 1"},
		{watch.Pool{Name: "mail"}, []string{"bulkhead-mail"}, "mail 1"},
		{watch.Pool{Name: "mail"}, []string{"other"}, "other 1, mail 0"},
		{watch.Pool{Name: "db", Kind: watch.BorrowKind}, []string{"db"}, "db 1, db (slots) 0"},
		{watch.Pool{Name: "w"}, []string{"w", "w (2)"}, "w 1, w (2) 1, w (metrics) 0"},
	}
	for _, test := range tests {
		var dumped watch.Snapshot
		for _, name := range test.dumped {
			dumped.Pools = append(dumped.Pools, watch.Pool{Name: name, Workers: make([]watch.Thread, 1)})
		}
		var got []string
		for _, pool := range new(merger).merge(dumped, watch.Snapshot{Pools: []watch.Pool{test.measured}}).Pools {
			got = append(got, fmt.Sprint(pool.Name, " ", len(pool.Workers)))
		}
		if strings.Join(got, ", ") != test.want {
			t.Errorf("got %q, want %s", got, test.want)
		}
	}
}

func TestTheMetricsEndpointIsAskedForEachPoolApart(t *testing.T) {
	replies := map[string]string{
		"/metrics": `{"names": ["jvm.memory.used", "executor.active", "hystrix.concurrent.execution.current"]}`,
		"/metrics/executor.active": `{"measurements": [{"value": 5}],
			"availableTags": [{"tag": "name", "values": ["a", "b", "gone"]}]}`,
		"/metrics/executor.active?tag=name:a":    `{"measurements": [{"value": 2}]}`,
		"/metrics/executor.active?tag=name:b":    `{"measurements": [{"value": 3}]}`,
		"/metrics/executor.active?tag=name:gone": `{"measurements": [{"value": "NaN"}]}`,
		"/metrics/hystrix.concurrent.execution.current": `{"measurements": [{"value": 1}],
			"availableTags": [{"tag": "key", "values": ["Get"]}, {"tag": "group", "values": ["stock"]}]}`,
	}
	client := probetest.Client(t, func(w http.ResponseWriter, r *http.Request) {
		address, _ := url.QueryUnescape(r.URL.RequestURI())
		if replies[address] == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, replies[address])
	})
	reader := metricsReader{client: client, endpoints: defaultEndpoints(client.URL)}
	samples, err := reader.read(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	snapshot := meters.Snapshot(samples)
	var got []string
	for _, pool := range snapshot.Pools {
		got = append(got, fmt.Sprint(pool.Name, " has ", pool.Active))
	}
	for _, command := range snapshot.Commands {
		got = append(got, command.Name+" is on "+command.Pool)
	}
	if want := "a has 2, b has 3, Get is on stock"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestAnOldDumpGivesNoMoreOrphansThanThereAreBusyWorkers(t *testing.T) {
	dumped := watch.Snapshot{Pools: []watch.Pool{{Name: "p", Active: watch.Known(9), Orphans: watch.Known(8)}}}
	measured := watch.Snapshot{Pools: []watch.Pool{{Name: "p", Active: watch.Known(2)}}}
	if got := new(merger).merge(dumped, measured).Pools[0]; got.Active.Value != 2 || got.Orphans.Value != 2 {
		t.Errorf("%v workers are busy and %v are orphans, want 2 and 2", got.Active, got.Orphans)
	}
}
