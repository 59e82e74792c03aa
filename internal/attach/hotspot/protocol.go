package hotspot

import (
	"slices"
	"strconv"
	"strings"
)

// A request is one command of the attach protocol. The source is HotSpot's attachListener.cpp.
type request struct {
	command, argument string
	// buffered tells a JVM that would stream its answer to collect the answer first.
	buffered bool
}

// versionRequest needs no safepoint. A JVM older than JDK 24 answers that it does not know the command.
var versionRequest = request{command: "getversion", argument: "options"}

// encode uses version 1 of the protocol, which every JVM knows, unless an option calls for version 2.
func (r request) encode() string {
	const end = "\x00"
	if !r.buffered {
		return "1" + end + r.command + end + r.argument + end + end + end // always three arguments
	}
	body := r.command + " streaming=0" + end + r.argument + end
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
