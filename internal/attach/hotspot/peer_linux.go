package hotspot

import (
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"net/netip"
	"os"
	"strconv"
	"time"

	"github.com/shirou/gopsutil/v3/net"
	"golang.org/x/sys/unix"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// cpuPrecision is that of the processor times in a dump.
const cpuPrecision = 10 * time.Microsecond

// A read is a thread's wait for one file descriptor. While the thread's processor time stands still, the thread is in
// the same read.
type read struct {
	thread int64
	cpu    time.Duration
}

func readOf(t *threaddump.Thread) read { return read{thread: t.OSID, cpu: t.CPU.Value} }

// namePeers gives each thread that reads a TCP socket the address of the other end, as its Detail. It leaves a
// thread as it is unless the kernel shows the thread's system call, which takes the right to trace the process.
//
// The kernel's table of sockets takes as long to read as the dump does, so it is asked only about new reads.
func (p *process) namePeers(ctx context.Context, threads []threaddump.Thread) {
	peers := map[read]netip.AddrPort{}
	var readers, newReaders []*threaddump.Thread
	for i := range threads {
		t := &threads[i]
		if t.State != watch.Reading || !t.CPU.Known {
			continue
		}
		readers = append(readers, t)
		if peer, known := p.knownPeers[readOf(t)]; known {
			peers[readOf(t)] = peer
		} else {
			newReaders = append(newReaders, t)
		}
	}
	maps.Copy(peers, p.findPeers(ctx, newReaders))
	p.knownPeers = peers
	for _, reader := range readers {
		if peer := peers[readOf(reader)]; peer.IsValid() {
			reader.Detail = peer.String()
		}
	}
}

// findPeers returns the other end of each read that the kernel shows. That is zero if the read is not of a TCP socket.
func (p *process) findPeers(ctx context.Context, readers []*threaddump.Thread) map[read]netip.AddrPort {
	if len(readers) == 0 {
		return nil
	}
	tasks := p.tasks()
	descriptors := map[read]uint32{}
	for _, reader := range readers {
		if descriptor, known := p.awaitedDescriptor(tasks[reader.OSID]); known {
			descriptors[readOf(reader)] = descriptor
		}
	}
	if len(descriptors) == 0 {
		return nil
	}
	connections := p.connections(ctx)
	peers := map[read]netip.AddrPort{}
	for r, descriptor := range descriptors {
		// A thread that has run since the dump may be in another read than the one that its stack shows.
		used := p.taskCPU(tasks[r.thread])
		if used.Known && used.Value-r.cpu <= cpuPrecision {
			peers[r] = connections[descriptor]
		}
	}
	return peers
}

// tasks returns this namespace's number for each thread, by the number that the JVM knows the thread by.
func (p *process) tasks() map[int64]int64 {
	entries, _ := os.ReadDir(procPath(p.pid, "task")) // a process that has ended has no threads
	tasks := make(map[int64]int64, len(entries))
	for _, entry := range entries {
		task, _ := strconv.Atoi(entry.Name()) // every name there is a number
		own := task
		if p.inContainer() {
			s, _ := readStatus(task) // a thread that has ended has an empty status
			own, _ = strconv.Atoi(s.lastField("NSpid"))
		}
		if own != 0 {
			tasks[int64(own)] = int64(task)
		}
	}
	return tasks
}

// awaitedDescriptor returns the one file descriptor that a thread is blocked on. A JVM reads a socket
// with read or recv, and waits with poll if the read has a timeout.
func (p *process) awaitedDescriptor(task int64) (descriptor uint32, known bool) {
	text, _ := os.ReadFile(procPath(p.pid, fmt.Sprintf("task/%d/syscall", task))) // a hidden call does not scan
	var call, first, second int64
	if _, err := fmt.Sscan(string(text), &call, &first, &second); err != nil {
		return 0, false
	}
	switch {
	case call == unix.SYS_READ, call == unix.SYS_RECVFROM:
		return uint32(first), true
	case (call == sysPoll || call == unix.SYS_PPOLL) && second == 1:
		return p.polledDescriptor(first)
	default:
		return 0, false
	}
}

// polledDescriptor reads the first field of the struct pollfd at an address of the process.
func (p *process) polledDescriptor(address int64) (descriptor uint32, known bool) {
	memory, err := os.Open(procPath(p.pid, "mem"))
	if err != nil {
		return 0, false
	}
	defer memory.Close()
	var field [4]byte
	_, err = memory.ReadAt(field[:], address)
	return binary.NativeEndian.Uint32(field[:]), err == nil
}

// connections returns the other end of each of the process's TCP connections, by file descriptor.
func (p *process) connections(ctx context.Context) map[uint32]netip.AddrPort {
	// A process that is hidden or gone has no connections.
	connections, _ := net.ConnectionsPidWithoutUidsWithContext(ctx, "tcp", int32(p.pid))
	peers := map[uint32]netip.AddrPort{}
	for _, connection := range connections {
		if address, err := netip.ParseAddr(connection.Raddr.IP); err == nil && connection.Raddr.Port != 0 {
			peers[connection.Fd] = netip.AddrPortFrom(address.Unmap(), uint16(connection.Raddr.Port))
		}
	}
	return peers
}
