package godump

import (
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump/frametable"
	"github.com/pooltop/pooltop/internal/threaddump/frametable/frametest"
)

func framesOf(functions []string) []watch.Frame {
	frames := make([]watch.Frame, len(functions))
	for i, function := range functions {
		frames[i].Function = function
	}
	return frames
}

func TestEachRowOfTheFrameTableHasASampleStack(t *testing.T) {
	frametest.Run(t, frameTable, "testdata/stacks.txt", func(table frametable.Table, functions []string) string {
		frames := framesOf(functions)
		activity := activityOf(table, &goroutine{frames: frames})
		words := []string{string(activity.State)}
		if activity.Detail != "" {
			words = append(words, activity.Detail)
		}
		if activity.Reason != watch.NoReason {
			words = append(words, "with a reason")
		}
		if place := placeOf(table, frames); place.Function != "" {
			words = append(words, "in "+place.Function)
		}
		words = append(words, "from "+entryOf(table, frames))
		return strings.Join(words, ", ")
	})
}

func TestTheStatusDecidesWhereNoRowDoes(t *testing.T) {
	tests := []struct{ status, pool, functions, want string }{
		{"running", "", "main.a", "running"},
		{"runnable", "", "database/sql.(*DB).conn main.a", "running"},
		{"syscall", "", "syscall.Read main.a", "running"},
		{"chan receive", "", "main.a main.b", "idle"},
		{"select", "", "main.a io.Copy main.b", "idle"},
		{"select", "", "main.a main.b main.c", "waiting a channel"},
		{"select", "", "io.(*pipe).read main.a", "waiting a channel"},
		{"chan send", "", "main.a", "waiting a channel's receiver"},
		{"semacquire", "", "main.a", "waiting semacquire"},
		{"", "", "main.a", "idle"},
		{"", "", "main.a.func1", "waiting a channel"},
		{"", "", "main.a main.b", "waiting a channel"},
		{"", "mail", "main.a", "idle"},
		{"", "mail", "sort.Slice main.a", "running"},
	}
	for _, test := range tests {
		g := &goroutine{status: test.status, frames: framesOf(strings.Fields(test.functions))}
		g.labels.Pool = test.pool
		activity := activityOf(frameTable, g)
		if got := strings.TrimSpace(string(activity.State) + " " + activity.Detail); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
