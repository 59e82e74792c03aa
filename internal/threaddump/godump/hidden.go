package godump

import (
	"maps"
	"slices"
	"strconv"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// A profile with debug=1 names none of the runtime's innermost frames, but lists their addresses. This file tells from
// those how a goroutine waits.

// How many frames are hidden above a function that waits.
const (
	selectDepth  = 2 // gopark and selectgo
	channelDepth = 3 // gopark, then chansend and chansend1, or chanrecv and one of chanrecv1 and chanrecv2
)

// The runtime's code is in the order of its source: chansend1, a few kilobytes that are mostly chansend, and then
// chanrecv1 and chanrecv2 side by side. These bound the distance from the first to the last two.
const (
	leastSendToReceive = 0x200
	mostSendToReceive  = 0x4000
)

// A channelCall has the addresses of the innermost and of the outermost hidden frame of a send or a receive.
type channelCall struct{ park, entry uint64 }

// readHiddenFrames is given all of a goroutine's return addresses, and the address of the first frame that is shown.
func (g *goroutine) readHiddenFrames(addresses []string, firstShown string) {
	returnAddress := "0x" + strconv.FormatUint(parseAddress(firstShown)+1, 16)
	switch slices.Index(addresses, returnAddress) {
	case selectDepth:
		g.mayBeInSelect = true
	case channelDepth:
		g.channelCall = channelCall{parseAddress(addresses[0]), parseAddress(addresses[channelDepth-1])}
	}
}

// parseAddress returns 0 for a malformed address.
func parseAddress(text string) uint64 {
	address, _ := strconv.ParseUint(text, 0, 64)
	return address
}

// markSenders tells sends from receives, which takes a profile that has both.
func (b *builder) markSenders() {
	calls := slices.SortedFunc(maps.Keys(b.channelCalls), func(a, b channelCall) int {
		return slices.Compare([]uint64{a.park, a.entry}, []uint64{b.park, b.entry})
	})
	for i := 1; i < len(calls); i++ {
		send, receive := calls[i-1], calls[i]
		distance := receive.entry - send.entry
		if send.park != receive.park || distance < leastSendToReceive || distance > mostSendToReceive {
			continue
		}
		for _, index := range b.channelCalls[send] {
			thread := &b.Threads[index]
			if thread.Reason == watch.NoReason && !isStandard(frameTable, thread.Stack.Frames[0].Function) {
				thread.Activity = threaddump.WaitingFor(watch.AwaitsReceiver)
			}
		}
	}
}
