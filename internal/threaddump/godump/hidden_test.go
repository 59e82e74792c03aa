package godump_test

import (
	"maps"
	"runtime/pprof"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump/godump"
)

func waitToSend(c chan<- int) { c <- 1 }

func waitToReceive(c <-chan int) { <-c }

func waitToRange(c <-chan int) {
	for range c {
		continue
	}
}

// The profile is the runtime's own, so this test fails if a version of Go lays its code out in another order.
func TestAProfileThatOnlyCountsTellsASendFromAReceive(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		results, tasks := make(chan int), make(chan int)
		go waitToSend(results)
		go waitToReceive(tasks)
		go waitToRange(tasks)
		synctest.Wait()
		var profile strings.Builder
		err := pprof.Lookup("goroutine").WriteTo(&profile, 1)
		<-results
		close(tasks)
		if err != nil {
			t.Fatal(err)
		}

		dumps, err := godump.ReadText(profile.String())
		if err != nil {
			t.Fatal(err)
		}
		sends := map[string]bool{}
		for _, thread := range dumps[0].Threads {
			if _, verb, found := strings.Cut(thread.Stack.Place.Function, ".waitTo"); found {
				sends[verb] = thread.Reason == watch.AwaitsReceiver
			}
		}
		if want := map[string]bool{"Send": true, "Receive": false, "Range": false}; !maps.Equal(sends, want) {
			t.Errorf("got %v, want %v, from:\n%s", sends, want, &profile)
		}
	})
}
