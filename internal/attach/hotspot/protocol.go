package hotspot

import (
	"slices"
	"strconv"
	"strings"
)

// A request is one command of the attach protocol. The source is HotSpot's attachListener.cpp.
type request struct {
	command string
	// arguments has an empty string for each that the command does not take.
	arguments [3]string
	// buffered tells a JVM that would stream its answer to collect the answer first.
	buffered bool
}

// versionRequest needs no safepoint. A JVM older than JDK 24 answers that it does not know the command.
var versionRequest = request{command: "getversion", arguments: [3]string{"options"}}

// encode uses version 1 of the protocol, which every JVM knows, unless an option calls for version 2.
func (r request) encode() string {
	const end = "\x00"
	if !r.buffered {
		return "1" + end + r.command + end + strings.Join(r.arguments[:], end) + end
	}
	body := r.command + " streaming=0" + end + r.arguments[0] + end // only a dump is buffered
	return "2" + end + strconv.Itoa(len(body)) + end + body
}

// A reply is a JVM's answer to a request.
type reply struct{ status, output string }

func (r reply) succeeded() bool { return r.status == "0" }

// offersStreaming reads the reply to versionRequest, such as "2 streaming". Such a JVM writes a
// thread dump to the socket from inside its safepoint, and so stands still whenever its reader does.
func (r reply) offersStreaming() bool {
	_, options, _ := strings.Cut(strings.TrimSpace(r.output), " ")
	return r.succeeded() && slices.Contains(strings.Split(options, ","), "streaming")
}
