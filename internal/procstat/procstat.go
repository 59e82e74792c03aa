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

// A Meter remembers its last reading, since CPU use is a difference of two.
type Meter struct {
	cpuSeconds float64
	readAt     time.Time
}

// Read measures the process now. What this system does not tell stays unknown.
func (m *Meter) Read() watch.Process {
	self := &process.Process{Pid: int32(os.Getpid())} //nolint:gosec // a pid fits
	p := watch.Process{Goroutines: watch.Known(runtime.NumGoroutine())}
	if times, err := self.Times(); err == nil {
		now, used := time.Now(), times.User+times.System
		if !m.readAt.IsZero() {
			p.CPU = watch.Known((used - m.cpuSeconds) / now.Sub(m.readAt).Seconds())
		}
		m.cpuSeconds, m.readAt = used, now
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
	return p
}

func countSockets(files []process.OpenFilesStat) (sockets int) {
	for _, file := range files {
		if strings.HasPrefix(file.Path, "socket:") {
			sockets++
		}
	}
	return sockets
}
