package cli

import (
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/scenarios"
)

func TestAWatchedFileIsReadOnlyOnceItHasStoppedChanging(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "mine.yaml")
		write := func(blankLines int) {
			text := "loads: {l: {at: [0s], do: [sleep: 1s]}}" + strings.Repeat("\n", blankLines)
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		write(0)
		read, _ := os.Stat(path)
		file := newScenarioFile(nil)
		if err := file.watch(path, read, nil); err != nil {
			t.Fatal(err)
		}
		var saves atomic.Int32
		stop := file.follow(func() { saves.Add(1) })
		defer stop()

		for i := range 5 {
			write(i + 1)
			time.Sleep(statInterval)
			synctest.Wait()
		}
		if saves.Load() != 0 {
			t.Fatal("a file that was still being written counted as saved")
		}
		time.Sleep(time.Minute)
		if got := saves.Load(); got != 1 {
			t.Errorf("there were %d saves, want 1", got)
		}
	})
}

func TestALimitOutranksAFailedExpectation(t *testing.T) {
	held := &scenarios.Report{Expectations: []scenarios.Verdict{{Held: true}}}
	failed := &scenarios.Report{Expectations: []scenarios.Verdict{{Held: true}, {Held: false}}}
	limit := errors.New("limit")
	for _, test := range []struct {
		report      *scenarios.Report
		limit, want error
	}{
		{held, nil, nil},
		{failed, nil, errExpectation},
		{failed, limit, limit},
	} {
		if got := runError(test.report, test.limit); !errors.Is(got, test.want) {
			t.Errorf("got %v, want %v", got, test.want)
		}
	}
}

func TestARunOnLoopbackAnswersOnlyToALoopbackName(t *testing.T) {
	server, err := newRunServer(t.Context(), ":0", slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	defer server.close()
	server.serve(engine.New(clock.NewVirtual()))

	for host, wantServed := range map[string]bool{"localhost": true, "shop.test": false} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/metrics", nil)
		request.Host = host
		reply := httptest.NewRecorder()
		server.server.Handler.ServeHTTP(reply, request)
		if served := reply.Code == http.StatusOK; served != wantServed {
			t.Errorf("a request for %s got status %d", host, reply.Code)
		}
	}
}
