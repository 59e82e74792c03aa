package loglines

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump/jvmdump"
)

// This file reads the stack traces around a message.

const causePrefix = "Caused by: "

// connectFailures are what the JDK and the drivers say of a connection that could not be opened.
var connectFailures = []string{
	"ConnectException", "UnknownHostException", "NoRouteToHostException", "onnect timed out", " refused",
	"The connection attempt failed", "authentication failed", "Access denied for user", "too many clients",
	"Too many connections",
}

// placeBelow returns the application's innermost frame in the stack trace that text begins with.
func placeBelow(text string) watch.Frame {
	for line := range strings.Lines(text) {
		frames := jvmdump.FramesIn(line)
		if frames == nil && !isFiller(line) {
			break
		}
		if frame, found := applicationFrame(frames); found {
			return frame
		}
	}
	return watch.Frame{}
}

// placeAbove returns the application's innermost frame in the stack traces that text ends with. The trace of a cause
// leaves out the frames that it shares with those.
func placeAbove(text string) watch.Frame {
	var place watch.Frame
	for text != "" {
		start := strings.LastIndexByte(text[:len(text)-1], '\n') + 1
		line := text[start:]
		text = text[:start]
		frames := jvmdump.FramesIn(line)
		if frame, found := applicationFrame(frames); found {
			place = frame
		}
		isHeading := frames == nil && !isFiller(line)
		if isHeading && (place != watch.Frame{} || !strings.Contains(line, causePrefix)) {
			break
		}
	}
	return place
}

func applicationFrame(frames []string) (frame watch.Frame, found bool) {
	for _, text := range frames {
		if frame, found := jvmdump.ApplicationFrame(text); found {
			return frame, true
		}
	}
	return watch.Frame{}, false
}

// isFiller reports whether a line of a trace is blank, or stands for frames that are left out.
func isFiller(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || strings.HasSuffix(line, " more") || strings.HasSuffix(line, " frames omitted")
}

// failedToConnect reports whether the stack trace that text begins with has a cause that is a failure to connect.
func failedToConnect(text string) bool {
	for line := range strings.Lines(text) {
		inLine := func(phrase string) bool { return strings.Contains(line, phrase) }
		switch {
		case inLine(causePrefix):
			if slices.ContainsFunc(connectFailures, inLine) {
				return true
			}
		case jvmdump.FramesIn(line) == nil && !isFiller(line):
			return false
		}
	}
	return false
}
