// Package procstat measures a process.
package procstat

import (
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v3/process"

	"github.com/pooltop/pooltop/engine/watch"
)

// readEvery keeps measuring from showing up in what is measured.
const readEvery = time.Second

// A Meter is not safe for concurrent use.
type Meter struct {
	pid        int
	last       watch.Footprint
	readAt     time.Time
	cpuSeconds float64
}

// NewMeter returns a meter whose first reading of CPU use counts from now.
func NewMeter(pid int) *Meter {
	m := &Meter{pid: pid}
	m.measure()
	return m
}

// Read returns figures at most a second old. What the system does not tell is unknown.
func (m *Meter) Read() watch.Footprint {
	if age := time.Since(m.readAt); age >= readEvery || !m.last.CPU.Known && age >= readEvery/4 {
		m.measure()
	}
	return m.last
}

func (m *Meter) measure() {
	measured := &process.Process{Pid: int32(m.pid)}
	p, now := watch.Footprint{}, time.Now()
	if m.pid == os.Getpid() {
		p.Goroutines = watch.Known(runtime.NumGoroutine())
	}
	if times, err := measured.Times(); err == nil {
		used := times.User + times.System
		p.CPU = watch.Maybe[float64]{Value: (used - m.cpuSeconds) / now.Sub(m.readAt).Seconds(), Known: !m.readAt.IsZero()}
		m.cpuSeconds = used
	}
	if memory, err := measured.MemoryInfo(); err == nil {
		p.MemoryBytes = watch.Known(memory.RSS)
	}
	if threads, err := measured.NumThreads(); err == nil {
		p.Threads = watch.Known(int(threads))
	}
	if runtime.GOOS == "linux" {
		p.Sockets = countSockets(measured)
	}
	m.last, m.readAt = p, now
}

// countSockets spares the machine: Connections would read all its socket tables and, on
// Windows, OpenFiles would list the handles of every process.
func countSockets(measured *process.Process) watch.Maybe[int] {
	files, err := measured.OpenFiles()
	sockets := watch.Maybe[int]{Known: err == nil}
	for _, file := range files {
		if strings.HasPrefix(file.Path, "socket:") {
			sockets.Value++
		}
	}
	return sockets
}
