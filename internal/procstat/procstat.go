// Package procstat measures a process. A [Meter] reads the footprint that the header shows, of pooltop
// itself or of a JVM. [WorkerStack] gives package playback the stack of one of this process's workers.
package procstat

import (
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v3/process"

	"github.com/pooltop/pooltop/engine/watch"
)

// readEvery is the least time between measurements, so that measuring adds little to the use of CPU.
const readEvery = time.Second

// A Meter reads the footprint of one process. It is not safe for concurrent use.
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
	interval := readEvery
	if !m.last.CPU.Known { // the use of CPU takes a second measurement, so that one comes sooner
		interval /= 4
	}
	if time.Since(m.readAt) >= interval {
		m.measure()
	}
	return m.last
}

func (m *Meter) measure() {
	measured := &process.Process{Pid: int32(m.pid)}
	now := time.Now()
	var footprint watch.Footprint
	if m.pid == os.Getpid() {
		footprint.Goroutines = watch.Known(runtime.NumGoroutine())
	}
	if times, err := measured.Times(); err == nil {
		used := times.User + times.System
		if !m.readAt.IsZero() {
			footprint.CPU = watch.Known((used - m.cpuSeconds) / now.Sub(m.readAt).Seconds())
		}
		m.cpuSeconds = used
	}
	if memory, err := measured.MemoryInfo(); err == nil {
		footprint.MemoryBytes = watch.Known(memory.RSS)
	}
	if threads, err := measured.NumThreads(); err == nil {
		footprint.Threads = watch.Known(int(threads))
	}
	if runtime.GOOS == "linux" {
		footprint.Sockets = countSockets(measured)
		footprint.Cores = coresOf(os.DirFS("/"), m.pid)
	}
	m.last = footprint
	m.readAt = now
}

// countSockets is for Linux only: on Windows, OpenFiles would list the handles of every process.
// Connections would read all the machine's socket tables.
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
