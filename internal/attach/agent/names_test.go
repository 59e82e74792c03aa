package agent

import (
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
)

func withThreads(identity string, threadNames ...string) sampledPool {
	pool := executor(identity)
	for _, name := range threadNames {
		pool.Threads = append(pool.Threads, sampledWorker{ThreadRef: watch.ThreadRef{Name: name}})
	}
	return pool
}

func TestAPoolIsNamedAfterMostOfItsThreads(t *testing.T) {
	for want, threadNames := range map[string][]string{
		"orders":          {"orders-1"},
		"pool-3":          {"pool-3-thread-1", "pool-3-thread-2"},
		"stock":           {"stock-1", "handling order 77 of Ann", "stock-3"},
		"io-N-worker":     {"io-1-worker", "io-2-worker"},
		"com_shop_Mail_a": {"com.shop.Mail=a-1"},
		"unnamed":         {""},
	} {
		pools := []sampledPool{withThreads("a", threadNames...)}
		new(namer).name(pools)
		if pools[0].Name != want {
			t.Errorf("%q gave the name %q, want %q", threadNames, pools[0].Name, want)
		}
	}
}

func TestANameNeverPassesToAnotherPool(t *testing.T) {
	var n namer
	pools := []sampledPool{withThreads("b", "io-1"), withThreads("a", "io-1")}
	n.name(pools)
	if _, err := findPool(pools, "io"); err == nil || pools[0].Name != "io@a" || pools[1].Name != "io@b" {
		t.Errorf("got the names %q and %q, and %v for their stem", pools[0].Name, pools[1].Name, err)
	}

	pools = []sampledPool{withThreads("b", "renamed-1")}
	n.name(pools)
	if pools[0].Name != "io@b" {
		t.Errorf("the pool that remains is called %q", pools[0].Name)
	}

	pools = []sampledPool{withThreads("b", "io-1")}
	new(namer).name(pools) // in a later session
	if _, err := findPool(pools, "io@b"); err != nil {
		t.Error(err)
	}
	if _, err := findPool(pools, "io@a"); err == nil {
		t.Error("the name of the pool that has gone finds its namesake")
	}
}
