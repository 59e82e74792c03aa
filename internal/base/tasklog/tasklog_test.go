package tasklog_test

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/base/tasklog"
)

func TestTheRelayHasOneShortLineForEachLostTask(t *testing.T) {
	var lines strings.Builder
	log := slog.New(tasklog.NewRelayHandler(&lines)).With("pool", "p")
	log.Error(tasklog.Failed, "error", "two\nlines", "stack", "long")
	log.Error("process failed", "error", tasklog.Failed)
	log.Error(tasklog.Dropped)

	const want = `msg="task failed" pool=p error="two\nlines"
msg="task dropped, because there is no such pool" pool=p
`
	if lines.String() != want {
		t.Errorf("the relay has\n%swant\n%s", &lines, want)
	}
}
