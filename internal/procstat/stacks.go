package procstat

import (
	"bytes"
	"fmt"
	"path"
	"runtime/pprof"

	"github.com/google/pprof/profile"

	"github.com/pooltop/pooltop/engine/watch"
)

// WorkerStack returns the frames of the goroutine that has these pprof labels, innermost first, or
// nothing if there is no such goroutine. An empty pool matches any. It stops the world for a moment.
func WorkerStack(pool, worker string) (frames []watch.Frame) {
	var dump bytes.Buffer
	if pprof.Lookup("goroutine").WriteTo(&dump, 0) != nil {
		return nil
	}
	goroutines, err := profile.Parse(&dump)
	if err != nil {
		return nil
	}
	for _, g := range goroutines.Sample {
		// A goroutine that a worker starts has its labels too, but a shorter stack.
		hasLabels := g.HasLabel("worker", worker) && (pool == "" || g.HasLabel("pool", pool))
		if hasLabels && len(g.Location) > len(frames) {
			frames = framesOf(g)
		}
	}
	return frames
}

func framesOf(g *profile.Sample) (frames []watch.Frame) {
	for _, location := range g.Location {
		for _, line := range location.Line {
			frames = append(frames, watch.Frame{
				Function: path.Base(line.Function.Name),
				Location: fmt.Sprintf("%s:%d", path.Base(line.Function.Filename), line.Line),
			})
		}
	}
	return frames
}
