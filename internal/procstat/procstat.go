// Package procstat measures this process.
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
	last       watch.Footprint
	readAt     time.Time
	cpuSeconds float64
}

// NewMeter returns a meter whose first reading of CPU use counts from now.
func NewMeter() *Meter {
	m := &Meter{}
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
	self := &process.Process{Pid: int32(os.Getpid())}
	p, now := watch.Footprint{Goroutines: watch.Known(runtime.NumGoroutine())}, time.Now()
	if times, err := self.Times(); err == nil {
		used := times.User + times.System
		p.CPU = watch.Maybe[float64]{Value: (used - m.cpuSeconds) / now.Sub(m.readAt).Seconds(), Known: !m.readAt.IsZero()}
		m.cpuSeconds = used
	}
	if memory, err := self.MemoryInfo(); err == nil {
		p.MemoryBytes = watch.Known(memory.RSS)
	}
	if threads, err := self.NumThreads(); err == nil {
		p.Threads = watch.Known(int(threads))
	}
	// Connections would read the socket tables of the whole machine.
	if files, err := self.OpenFiles(); err == nil && runtime.GOOS == "linux" {
		p.Sockets = watch.Known(countSockets(files))
	}
	m.last, m.readAt = p, now
}

func countSockets(files []process.OpenFilesStat) (sockets int) {
	for _, file := range files {
		if strings.HasPrefix(file.Path, "socket:") {
			sockets++
		}
	}
	return sockets
}
