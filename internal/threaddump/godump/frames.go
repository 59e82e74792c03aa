package godump

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
	"github.com/pooltop/pooltop/internal/threaddump/frametable"
)

//go:embed frames.txt
var framesText string

var frameTable = frametable.MustParse(framesText)

// activities gives the meaning of the values in the table's sections of waits.
var activities = map[string]threaddump.Activity{
	"idle":         {State: watch.Idle},
	"socket-read":  {State: watch.Reading, Detail: "a socket"},
	"socket-write": {State: watch.Waiting, Detail: "a socket to connect or take more"},
	"sleep":        {State: watch.Sleeping},
	"lock":         threaddump.BlockedOn(""),
	"goroutines":   {State: watch.Waiting, Detail: "other goroutines"},
	"connection":   threaddump.WaitingFor(watch.AwaitsConnection),
}

// maxLoopDepth is the most frames of the application's that a goroutine has while it is in its main loop.
const maxLoopDepth = 2

// activityOf returns what a goroutine is doing. The goroutine must have a frame.
func activityOf(table frametable.Table, g *goroutine) threaddump.Activity {
	if g.isIn(table["worker-loops"].Contains) && !g.isIn(table["worker-tasks"].Contains) {
		return threaddump.Activity{State: watch.Idle}
	}
	if awaitsNextRequest(table, g) {
		return threaddump.Activity{State: watch.Idle}
	}
	for _, row := range table["waits"] {
		if g.isIn(row.Matches) {
			return activities[row.Value]
		}
	}
	if g.status == "running" || g.status == "runnable" || g.status == "syscall" {
		return threaddump.Activity{State: watch.Running}
	}
	if name, found := table["waits-if-innermost"].Lookup(g.frames[0].Function); found {
		return activities[name]
	}
	return activityByStatus(table, g)
}

// awaitsNextRequest reports whether a goroutine only reads a connection that is kept open between requests.
func awaitsNextRequest(table frametable.Table, g *goroutine) bool {
	isRead := func(function string) bool { return function == "internal/poll.(*pollDesc).waitRead" }
	return g.isIn(isRead) && g.isIn(table["keep-alive"].Contains) && !g.isIn(table["handlers"].Contains)
}

// closure matches the name of a function literal.
var closure = regexp.MustCompile(`\.func\d+(\.\d+)*$`)

// waitsInOwnLoop reports whether a goroutine of a profile with debug=1 looks like a worker that has no
// task. There a send looks like a receive, and a function literal that sends its result is the classic leak.
func waitsInOwnLoop(table frametable.Table, g *goroutine) bool {
	function := g.frames[0].Function
	return function == entryOf(table, g.frames) && (g.mayBeInSelect || !closure.MatchString(function))
}

// activityByStatus is for a goroutine that no row of the table explains. A profile with debug=1 has no
// statuses, so there a goroutine is taken to wait for a channel unless it is in the standard library,
// and to be idle if its entry function itself waits.
func activityByStatus(table frametable.Table, g *goroutine) threaddump.Activity {
	inLibrary := isStandard(table, g.frames[0].Function)
	inMainLoop := !inLibrary && applicationDepth(table, g.frames) <= maxLoopDepth
	noStatus := g.status == ""
	receives := g.status == "chan receive" || g.status == "select"
	switch {
	case g.status == "chan send":
		return threaddump.WaitingFor(watch.AwaitsReceiver)
	case g.traits.Unwakeable:
		return threaddump.Activity{State: watch.Waiting, Detail: "a channel"}
	case noStatus && inLibrary:
		return threaddump.Activity{State: watch.Running}
	case inMainLoop && receives, inMainLoop && noStatus && (g.labels.Pool != "" || waitsInOwnLoop(table, g)):
		return threaddump.Activity{State: watch.Idle}
	case receives, noStatus:
		return threaddump.Activity{State: watch.Waiting, Detail: "a channel"}
	default:
		return threaddump.Activity{State: watch.Waiting, Detail: g.status}
	}
}

// isIn reports whether the function of any of the goroutine's frames matches.
func (g *goroutine) isIn(matches func(function string) bool) bool {
	return slices.ContainsFunc(g.frames, func(frame watch.Frame) bool { return matches(frame.Function) })
}

// applicationDepth counts the frames that are not of the standard library.
func applicationDepth(table frametable.Table, frames []watch.Frame) int {
	depth := 0
	for _, frame := range frames {
		if !isStandard(table, frame.Function) {
			depth++
		}
	}
	return depth
}

// placeOf returns the innermost frame of the application's own code, or the zero Frame.
func placeOf(table frametable.Table, frames []watch.Frame) watch.Frame {
	if own := ownFrames(table, frames); len(own) > 0 {
		return frames[own[0]]
	}
	return watch.Frame{}
}

// ownFrames returns the index of each frame that is not of the standard library, or of a well-known library.
func ownFrames(table frametable.Table, frames []watch.Frame) []int {
	var own []int
	for i, frame := range frames {
		if !isStandard(table, frame.Function) && !table["libraries"].Contains(frame.Function) {
			own = append(own, i)
		}
	}
	return own
}

// entryOf returns the function that a goroutine was started to run, or nothing if it has only launchers.
func entryOf(table frametable.Table, frames []watch.Frame) string {
	for _, frame := range slices.Backward(frames) {
		if !table["launchers"].Contains(frame.Function) {
			return frame.Function
		}
	}
	return ""
}

// isStandard reports whether a function is of the standard library.
func isStandard(table frametable.Table, function string) bool {
	end := strings.IndexAny(function, "/.")
	return end >= 0 && table["standard-library"].Contains(function[:end])
}
