package jvmdump

import (
	"cmp"
	_ "embed"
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
	"socket-read":     {State: watch.Reading, Detail: "a socket", Deaf: true},
	"socket-connect":  {State: watch.Waiting, Detail: "a socket to connect", Deaf: true},
	"socket-write":    {State: watch.Waiting, Detail: "a socket to take more", Deaf: true},
	"name-lookup":     {State: watch.Waiting, Detail: "a DNS lookup", Deaf: true},
	"sleep":           {State: watch.Sleeping},
	"lock":            threaddump.BlockedOn(""),
	"future":          threaddump.WaitingFor(watch.AwaitsFuture),
	"connection":      threaddump.WaitingFor(watch.AwaitsConnection),
	"hystrix-command": {State: watch.Waiting, Detail: "a Hystrix command"},
	"answer":          {State: watch.Reading, Detail: "a socket"}, // which another thread reads for the caller
	"cache-load":      {State: watch.Waiting, Detail: "a cache to load"},
	"permit":          {State: watch.Waiting, Detail: "a permit"},
}

// awaitsSignal is the activity of a parked thread that no row of the table explains.
var awaitsSignal = threaddump.Activity{State: watch.Waiting, Detail: "a signal"}

// A classifiedStack is a stack, and what its frames tell about a thread that has it.
type classifiedStack struct {
	watch.Stack
	activity threaddump.Activity
	// executor is the kind of the thread's pool. It is empty if the frames do not show one.
	executor watch.PoolKind
	// pinned and carrier are as in watch.Traits.
	pinned, carrier bool
	// initialising has the classes whose static initialisers the thread is running.
	initialising []string
}

// classify reads the lines of a stack trace, innermost first, by a frame table.
func classify(table frametable.Table, trace []string) *classifiedStack {
	stack := &classifiedStack{}
	methods := make([]string, len(trace))
	for i, line := range trace {
		frame := parseFrame(line)
		stack.Frames = append(stack.Frames, frame)
		if !table["libraries"].Contains(frame.Function) {
			stack.Place = cmp.Or(stack.Place, frame)
			stack.Own = append(stack.Own, i)
		}
		methods[i] = withoutPackage(frame.Function)
		if kind, found := table["executors"].Lookup(methods[i]); found {
			stack.executor = watch.PoolKind(kind)
		}
		stack.pinned = stack.pinned || table["pinned"].Contains(methods[i])
		stack.carrier = stack.carrier || table["carriers"].Contains(methods[i])
		if class, found := strings.CutSuffix(frame.Function, ".<clinit>"); found {
			stack.initialising = append(stack.initialising, class)
		}
	}
	stack.activity = activityOf(table, methods)
	if stack.activity == awaitsSignal || stack.activity.Reason == watch.AwaitsFuture {
		stack.activity = cmp.Or(waitBehindFuture(table, methods), stack.activity)
	}
	if stack.activity.State == watch.Reading && keepsAlive(table, methods) {
		stack.activity = threaddump.Activity{State: watch.Idle}
	}
	return stack
}

// ApplicationFrame reads a frame such as shop.Cart.add(Cart.java:1), unless it is a library's or the runtime's.
func ApplicationFrame(text string) (frame watch.Frame, found bool) {
	frame = parseFrame(text)
	if isHiddenFrame(text) || frameTable["libraries"].Contains(frame.Function) {
		return watch.Frame{}, false
	}
	return frame, true
}

// parseFrame reads a line such as java.lang.Thread.run(java.base@17/Thread.java:840). It drops the
// module, which comes before the file in a text dump, and before the function in JSON.
func parseFrame(line string) watch.Frame {
	function, location, _ := strings.Cut(line, "(")
	return watch.Frame{
		Function: afterLast(function, '/'),
		Location: strings.TrimSuffix(afterLast(location, '/'), ")"),
	}
}

// withoutPackage shortens java.lang.Thread.run to Thread.run.
func withoutPackage(function string) string {
	methodDot := strings.LastIndexByte(function, '.')
	if methodDot < 0 {
		return function
	}
	classDot := strings.LastIndexByte(function[:methodDot], '.')
	return function[classDot+1:]
}

// activityOf returns what a thread is doing, given the class and method of each of its frames.
func activityOf(table frametable.Table, methods []string) threaddump.Activity {
	parks := table["parks"]
	parked := parks.Contains(methods[0])
	parker := slices.IndexFunc(methods, func(method string) bool { return !parks.Contains(method) })
	parkedByItsLoop := parker > 0 && table["idle-if-parks"].Contains(methods[parker])
	if parkedByItsLoop || slices.ContainsFunc(methods, table["idle"].Contains) {
		return threaddump.Activity{State: watch.Idle}
	}
	for _, method := range methods {
		if name, found := table["waits"].Lookup(method); found {
			return activities[name]
		}
		if name, found := table["waits-if-parked"].Lookup(method); found && parked {
			return activities[name]
		}
	}
	if parked {
		return awaitsSignal
	}
	return threaddump.Activity{State: watch.Running}
}

// waitBehindFuture returns what a thread's future or signal stands for, or zero.
func waitBehindFuture(table frametable.Table, methods []string) threaddump.Activity {
	for _, method := range methods {
		if name, found := table["waits-behind-futures"].Lookup(method); found {
			return activities[name]
		}
	}
	return threaddump.Activity{}
}

// keepsAlive reports whether a thread that reads a socket only waits for whatever the peer sends next.
func keepsAlive(table frametable.Table, methods []string) bool {
	return slices.ContainsFunc(methods, table["keep-alive"].Contains) &&
		!slices.ContainsFunc(methods, table["handlers"].Contains)
}

// afterLast returns what follows the last separator in text, or all of text if it has no separator.
func afterLast(text string, separator byte) string {
	return text[strings.LastIndexByte(text, separator)+1:]
}
