package jvmdump

import "strings"

// This file reads the lines below a thread's header, in every dialect of text.

const (
	statePrefix     = "java.lang.Thread.State:"
	classWaitPrefix = "waiting on the Class initialization monitor for "
	// monitorsMark follows a frame that holds a monitor, in the trace of a pinned thread.
	monitorsMark = " <== monitors:"
	// bytecodeMark follows each frame that jstack -F and jhsdb print.
	bytecodeMark = " @bci="
)

// readLine reads a frame or a lock. It returns false for any other line.
func (t *javaThread) readLine(line string) bool {
	word, rest, _ := strings.Cut(line, " ")
	switch {
	case word == "at":
		t.trace = append(t.trace, rest)
	case word == "-" && strings.Contains(rest, bytecodeMark):
		t.trace = append(t.trace, fromAgentFrame(rest))
	case word == "-":
		t.readLock(strings.TrimSpace(rest))
	case word == "owned":
		_, t.ownerHandle = cutOwner(line)
	default:
		return false
	}
	return true
}

// readBareFrame reads a frame that has no "at" before it. It returns false for any other line.
func (t *javaThread) readBareFrame(line string) bool {
	frame, _, holdsMonitor := strings.Cut(line, monitorsMark)
	if !isFrame(frame) {
		return false
	}
	t.trace = append(t.trace, frame)
	if holdsMonitor && t.PinnedBy.Function == "" {
		t.PinnedBy = parseFrame(frame)
	}
	return true
}

// isFrame reports whether text is the like of shop.Cart.add(Cart.java:1), and nothing more.
func isFrame(text string) bool {
	function, location, _ := strings.Cut(text, "(")
	hasSource := strings.Contains(location, ".") || strings.Contains(location, ":") ||
		strings.HasSuffix(location, "Native Method)") ||
		strings.HasSuffix(location, "Unknown Source)")
	return hasSource && strings.HasSuffix(location, ")") &&
		strings.Contains(function, ".") && !strings.Contains(function, " ") && !strings.Contains(function, "\t")
}

// fromAgentFrame rewrites "shop.Cart.add(int) @bci=7, line=53 (Compiled frame)" as shop.Cart.add(line 53).
func fromAgentFrame(text string) string {
	function, _, _ := strings.Cut(text, "(")
	if _, rest, found := strings.Cut(text, "line="); found {
		return function + "(line " + strings.TrimSuffix(firstWord(rest), ",") + ")"
	}
	return function + "(Unknown Source)"
}

// readLock reads a verb and an object, such as one of these:
//
//	waiting to lock <0x00000000ff1021f8> (a com.example.Account)
//	waiting to lock <com.example.Account@1b6d3586>
//	blocked on com.example.Account@1b6d3586
func (t *javaThread) readLock(text string) {
	if class, found := strings.CutPrefix(text, classWaitPrefix); found {
		t.AwaitsClass = class
		return
	}
	text, ownerID := cutOwner(text)
	if ownerID != 0 {
		t.ownerHandle = ownerID
	}
	verb, lock := cutObject(text)
	if lock == (object{}) {
		return
	}
	switch strings.ToLower(strings.TrimSpace(verb)) {
	case "locked", "": // the owned synchronisers are listed with no verb
		t.HeldLocks = append(t.HeldLocks, lock.name())
	case "waiting on", "waiting to re-lock in wait()": // a ThreadInfo has the first for a parked thread too
		t.awaited = lock
		t.released = lock
	case "waiting to lock", "blocked on":
		t.awaited = lock
		if t.javaState == "" {
			t.javaState = blockedState
		}
	case "parking to wait for":
		t.awaited = lock
	}
}

// cutObject returns the object that text names, and the words before the object.
func cutObject(text string) (before string, o object) {
	before, rest, bracketed := strings.Cut(text, "<")
	if !bracketed {
		start := strings.LastIndexByte(text, ' ') + 1
		return text[:start], parseObject(text[start:])
	}
	inside, rest, _ := strings.Cut(rest, ">")
	rest, hasClass := strings.CutPrefix(rest, " (a ")
	if class, _, closed := strings.Cut(rest, ")"); hasClass && closed {
		return before, newObject(class, inside)
	}
	return before, parseObject(inside)
}
