package jvmdump

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// What Thread.dump_to_file leaves out, in JDK 21 and in JDK 25.
const (
	noLocksCaveat  = "This dump has no lock data, so a thread that waits for a monitor reads as running."
	noOwnersCaveat = "This format does not name the owner of a ReentrantLock, " +
		"so a deadlock among those needs jstack to show."
)

// A jdkThread is a thread as Thread.dump_to_file writes it. JDK 21 gives only the first three fields.
type jdkThread struct {
	TID           json.Number
	Name          string
	Stack         json.RawMessage
	State         string
	BlockedOn     string
	ParkBlocker   struct{ Object string }
	MonitorsOwned []struct{ Locks []string }
}

func (t *jdkThread) toJava(container string, trace []string) *javaThread {
	java := &javaThread{
		javaState: t.State,
		trace:     trace,
		awaited:   parseObject(cmp.Or(t.BlockedOn, t.ParkBlocker.Object)),
		container: container,
	}
	java.ID, _ = t.TID.Int64() // a thread without a number has the ID 0
	java.Name = nameOrNumber(t.Name, t.TID.String())
	for _, monitors := range t.MonitorsOwned {
		for _, lock := range monitors.Locks {
			java.HeldLocks = append(java.HeldLocks, parseObject(lock).name())
		}
	}
	return java
}

// caveat says what the format leaves out about this thread, if that could mislead.
func (t *jdkThread) caveat() string {
	switch {
	case t.State == "":
		return noLocksCaveat
	case strings.Contains(t.ParkBlocker.Object, "ReentrantLock"):
		return noOwnersCaveat
	default:
		return ""
	}
}

// parseObject reads the like of java.lang.Object@1b6d3586. Any other text is an unknown object.
func parseObject(text string) object {
	class, identity, found := strings.Cut(text, "@")
	if !found {
		return object{}
	}
	return newObject(class, identity)
}

// An actuatorThread is a java.lang.management.ThreadInfo, as Actuator writes it.
type actuatorThread struct {
	ThreadID                            int64
	ThreadName, ThreadState             string
	LockOwnerID                         int64
	BlockedCount, WaitedCount           int64
	LockInfo                            lockInfo
	LockedMonitors, LockedSynchronizers []lockInfo
	StackTrace                          json.RawMessage
}

func (t *actuatorThread) toJava(trace []string) *javaThread {
	java := &javaThread{javaState: t.ThreadState, trace: trace, awaited: t.LockInfo.object()}
	java.ID = t.ThreadID
	java.handle = t.ThreadID
	java.ownerHandle = max(t.LockOwnerID, 0) // -1 is no owner
	java.Name = t.ThreadName
	java.WaitCount = t.BlockedCount + t.WaitedCount
	for _, lock := range slices.Concat(t.LockedMonitors, t.LockedSynchronizers) {
		java.HeldLocks = append(java.HeldLocks, lock.object().name())
	}
	return java
}

type lockInfo struct {
	ClassName        string
	IdentityHashCode int64
}

func (l lockInfo) object() object {
	if l.ClassName == "" {
		return object{}
	}
	return newObject(l.ClassName, strconv.FormatInt(l.IdentityHashCode, 16))
}

type stackTraceElement struct {
	ClassName, MethodName, FileName string
	LineNumber                      int
	NativeMethod                    bool
}

// String returns the element as a line of a stack trace, so that every format's frames read alike.
func (e stackTraceElement) String() string {
	location := cmp.Or(e.FileName, "Unknown Source")
	if e.NativeMethod {
		location = "Native Method"
	} else if e.LineNumber > 0 {
		location += fmt.Sprint(":", e.LineNumber)
	}
	return e.ClassName + "." + e.MethodName + "(" + location + ")"
}

// A traceCache decodes each different stack once, as most threads share theirs with others.
type traceCache map[string][]string

// linesOf returns the lines of a stack, whose JSON is a list of E or is empty. The caller may modify them.
func linesOf[E any](cache traceCache, stack json.RawMessage) ([]string, error) {
	lines, cached := cache[string(stack)]
	if !cached && len(stack) > 0 {
		var elements []E
		if err := json.Unmarshal(stack, &elements); err != nil {
			return nil, err
		}
		for _, element := range elements {
			lines = append(lines, fmt.Sprint(element))
		}
		cache[string(stack)] = lines
	}
	return slices.Clone(lines), nil
}
