package godump

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// telling are the frames that give a goroutine's state, of which the first to match wins.
// A profile has no other word on it.
var telling = []struct {
	frame string
	wait  threaddump.Wait
}{
	{"internal/poll.(*FD).Accept ", threaddump.Wait{State: watch.Idle}},
	{"os/signal.signal_recv ", threaddump.Wait{State: watch.Idle}},
	{"net/http.(*connReader).backgroundRead ", threaddump.Wait{State: watch.Idle}},
	{"internal/poll.(*pollDesc).waitRead ", threaddump.Wait{State: watch.Reading, Detail: "a socket"}},
	// It is in a select, while another goroutine reads the response for it.
	{"net/http.(*persistConn).roundTrip ", threaddump.Wait{State: watch.Reading, Detail: "a socket"}},
	{"net/http.(*http2ClientConn).roundTrip ", threaddump.Wait{State: watch.Reading, Detail: "a socket"}},
	{"internal/poll.(*pollDesc).waitWrite ", threaddump.Wait{State: watch.Waiting, Detail: "a socket to connect or take more"}},
	{"time.Sleep ", threaddump.Wait{State: watch.Sleeping}},
	{"internal/sync.runtime_SemacquireMutex ", threaddump.Wait{State: watch.Blocked, Detail: threaddump.UnknownLock}},
	{"sync.runtime_SemacquireMutex ", threaddump.Wait{State: watch.Blocked, Detail: threaddump.UnknownLock}},
	{"sync.runtime_SemacquireRWMutex", threaddump.Wait{State: watch.Blocked, Detail: threaddump.UnknownLock}},
	{"sync.runtime_", threaddump.Wait{State: watch.Waiting, Detail: "other goroutines"}},
}

// choosers wait in a select of their own, when they are the innermost frame.
var choosers = map[string]threaddump.Wait{
	"net/http.(*persistConn).writeLoop": {State: watch.Idle},
	"net/http.(*Transport).getConn":     {State: watch.Waiting, Reason: watch.AwaitsConnection, Detail: watch.AwaitsConnection.String()},
	"database/sql.(*DB).conn":           {State: watch.Waiting, Reason: watch.AwaitsConnection, Detail: watch.AwaitsConnection.String()},
}

const engineWorker = "github.com/pooltop/pooltop/engine.(*worker)."

// shallow is the most frames of its own that a goroutine has while it is in its main loop.
const shallow = 2

func waitOf(g *goroutine) threaddump.Wait {
	frames := g.frames
	has := func(start string) bool {
		return slices.ContainsFunc(frames, func(f watch.Frame) bool { return strings.HasPrefix(f.Function+" ", start) })
	}
	if has(engineWorker+"run ") && !has(engineWorker+"work ") {
		return threaddump.Wait{State: watch.Idle}
	}
	for _, t := range telling {
		if has(t.frame) {
			return t.wait
		}
	}
	innermost := frames[0].Function
	own := len(slices.DeleteFunc(slices.Clone(frames), func(f watch.Frame) bool { return isStandard(f.Function) }))
	receives := g.status == "chan receive" || g.status == "select"
	switch wait, chooses := choosers[innermost]; {
	case g.status == "running" || g.status == "runnable" || g.status == "syscall":
		return threaddump.Wait{State: watch.Running}
	case chooses:
		return wait
	case g.status == "" && isStandard(innermost):
		return threaddump.Wait{State: watch.Running}
	case (receives || g.status == "" && g.labels.Pool != "") && !isStandard(innermost) && own <= shallow:
		return threaddump.Wait{State: watch.Idle}
	case receives || g.status == "" || g.status == "chan send":
		return threaddump.Wait{State: watch.Waiting, Detail: "a channel"}
	default:
		return threaddump.Wait{State: watch.Waiting, Detail: g.status}
	}
}

// isStandard reports whether a function is of the standard library.
func isStandard(function string) bool {
	root := function[:max(strings.IndexAny(function, "/."), 0)]
	return slices.Contains(standardRoots, root)
}

var standardRoots = strings.Fields(`archive bufio bytes compress container context crypto database encoding errors expvar fmt hash
	html internal io iter log maps math mime net os path reflect regexp runtime slices sort strconv strings sync syscall testing text
	time unique vendor`)

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
