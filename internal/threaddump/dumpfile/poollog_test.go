package dumpfile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
)

func timeoutLine(logged, pool string, waiting int) string {
	const format = "%s ERROR %s - Connection is not available, request timed out after 30001ms " +
		"(total=10, active=10, idle=0, waiting=%d)\n"
	return fmt.Sprintf(format, logged, pool, waiting)
}

func TestLinesOfALogMakeATimeline(t *testing.T) {
	series := seriesOf(t, timeoutLine("2026-01-02 03:04:09", "orders", 87)+
		timeoutLine("2026-01-02 03:04:00", "orders", 5)+
		timeoutLine("2026-01-02 03:04:02", "users", 1))
	var got []string
	for _, s := range series {
		got = append(got, fmt.Sprint(s.At, len(s.Pools), s.Pools[0].Queued, s.Pools[0].Rejection.Lines))
	}
	if want := []string{"0s 1 5 1", "2s 2 5 1", "9s 2 87 2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	found := findings.Of(&series[2])
	if len(found) != 2 || !strings.Contains(found[0].Why, "10 of 10 were in use, and 87 calls waited") {
		t.Errorf("the findings are %+v", found)
	}
}

func TestALongLogIsThinnedButCountedInFull(t *testing.T) {
	series := seriesOf(t, strings.Repeat(timeoutLine("03:04:05", "orders", 1), 2500))
	last := series[len(series)-1]
	if len(series) > 1000 || last.Pools[0].Rejection.Lines != 2500 || !strings.Contains(last.Notice, "All 2500 lines") {
		t.Errorf("%d snapshots, the last with %+v and %q", len(series), last.Pools[0].Rejection, last.Notice)
	}
}

func TestALineOfAJSONLogHasItsTimeAndItsPlace(t *testing.T) {
	const entry = `{"stack":"x.Y: Bulkhead 'mail' is full and does not\n\tat shop.Mail.send(Mail.java:1)",` +
		`"ts":"%s"}` + "\n"
	last := seriesOf(t, fmt.Sprintf(entry+entry, "2026-01-02T03:04:05Z", "2026-01-02T03:04:12Z"))[1]
	if last.At != 7*time.Second || last.Pools[0].Rejection.Place.Function != "shop.Mail.send" {
		t.Errorf("got %+v at %v", last.Pools[0].Rejection, last.At)
	}
}

func TestOnlyLinesNearADumpAreShownWithIt(t *testing.T) {
	series := seriesOf(t, timeoutLine("2026-01-01 03:04:00", "yesterday", 1)+
		jstack(0, worker{"a-1", reading})+
		timeoutLine("2026-01-02 03:04:09", "orders", 1))
	s := series[0]
	const notice = "1 of the log's lines that hold a pool's state is left out"
	if len(series) != 1 || s.Pool("yesterday") != nil || !strings.Contains(s.Notice, notice) {
		t.Fatalf("%d snapshots, the first with %+v and %q", len(series), s.Pools, s.Notice)
	}
	if p := s.Pool("orders"); p == nil || p.Rejection.Kind != watch.RejectedTimeout {
		t.Errorf("the pools are %+v", s.Pools)
	}
}
