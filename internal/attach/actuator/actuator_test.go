package actuator_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/actuator"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/dev/probetest"
)

// An application has one executor, mail, whose one worker is in a read at every dump.
type application struct {
	dumpTakes  time.Duration
	dumpStatus int
	dumps      atomic.Int64
	active     atomic.Int64
}

const threadDump = `{"threads":[{"threadName":"mail-1","threadId":1,"stackTrace":[
	{"className":"sun.nio.ch.NioSocketImpl","methodName":"implRead"},
	{"className":"java.util.concurrent.ThreadPoolExecutor","methodName":"runWorker"}]}]}`

func (a *application) watch(t *testing.T) *probe.Watcher {
	t.Helper()
	client := probetest.Client(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/prometheus" {
			fmt.Fprintln(w, `executor_active_threads{name="mail"}`, a.active.Load())
			return
		}
		if r.URL.Path != "/threaddump" {
			http.NotFound(w, r)
			return
		}
		a.dumps.Add(1)
		_ = probe.Sleep(r.Context(), a.dumpTakes)
		w.WriteHeader(a.dumpStatus)
		fmt.Fprint(w, threadDump)
	})
	return probetest.Watch(t, actuator.New(client, client.URL, time.Second, time.Second))
}

func TestMetricsStayFreshWhileTheDumpsRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		app := &application{dumpTakes: 300 * time.Millisecond, dumpStatus: http.StatusOK}
		watcher := app.watch(t)
		time.Sleep(10 * time.Second)
		moves := watcher.Subscribe(watch.Unbounded)
		app.active.Store(7)
		time.Sleep(time.Second)

		s := watcher.Snapshot()
		mail := s.Pool("mail")
		if app.dumps.Load() != 1 || mail.Active != watch.Known(7) {
			t.Errorf("after %d dumps: %+v", app.dumps.Load(), mail)
		}
		if stayed := s.At - mail.Workers[0].Since; stayed != 0 {
			t.Errorf("one dump cannot tell that a worker has stayed for %v", stayed)
		}
		if !strings.Contains(s.Notice, "as they were 10s ago") || !strings.Contains(s.Notice, "the next is due at") {
			t.Error(s.Notice)
		}
		if events, _ := moves.Read(); len(events) != 1 || events[0].Pool != "mail" {
			t.Errorf("with no new dump, only the pool should be sighted: %+v", events)
		}
	})
}

func TestMetricsStayFreshDuringASlowDump(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		app := &application{dumpTakes: 4 * time.Second, dumpStatus: http.StatusOK}
		watcher := app.watch(t)
		time.Sleep(404500 * time.Millisecond)
		app.active.Store(7)
		time.Sleep(1500 * time.Millisecond)
		if s := watcher.Snapshot(); app.dumps.Load() != 2 || s.Pool("mail").Active != watch.Known(7) {
			t.Errorf("after %d dumps: %+v", app.dumps.Load(), s.Pools)
		}
	})
}

func TestADumpThatFailsRestsAndLeavesTheMetrics(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		app := &application{dumpTakes: 300 * time.Millisecond, dumpStatus: http.StatusInternalServerError}
		watcher := app.watch(t)
		time.Sleep(20 * time.Second)
		s := watcher.Snapshot()
		explained := strings.Contains(s.Notice, "threaddump answers 500")
		if app.dumps.Load() != 1 || s.Stale || s.Pool("mail") == nil || !explained {
			t.Errorf("after %d dumps: %+v", app.dumps.Load(), s)
		}
	})
}
