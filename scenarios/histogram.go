package scenarios

import (
	"math"
	"strconv"
	"time"

	"github.com/DataDog/sketches-go/ddsketch"
	"github.com/DataDog/sketches-go/ddsketch/mapping"
	"github.com/DataDog/sketches-go/ddsketch/store"

	"github.com/pooltop/pooltop/engine/watch"
)

// accuracy is fine enough for a percentile to be right to three digits.
const accuracy = 0.0004

// histograms holds times by name, in memory that does not grow with their number.
type histograms map[string]*ddsketch.DDSketchWithExactSummaryStatistics

func (h histograms) add(name string, d time.Duration) {
	sketch := h[name]
	if sketch == nil {
		bins, _ := mapping.NewCubicallyInterpolatedMapping(accuracy) // a valid accuracy
		sketch = ddsketch.NewDDSketchWithExactSummaryStatistics(bins, store.BufferedPaginatedStoreConstructor)
		h[name] = sketch
	}
	_ = sketch.Add(float64(d)) // every duration is in its range
}

// union returns histograms that have only that name, with its times from each of the parts.
func union(name string, parts ...histograms) histograms {
	all := histograms{}
	for _, part := range parts {
		switch {
		case part[name] == nil:
		case all[name] == nil:
			all[name] = part[name].Copy()
		default:
			_ = all[name].MergeWith(part[name]) // they have the same bins
		}
	}
	return all
}

// percentile returns the least time that this share of a name's times do not exceed: the nearest rank.
// The result has three digits, apart from the exact minimum and maximum.
func (h histograms) percentile(name string, share float64) watch.Maybe[Millis] {
	sketch := h[name]
	if sketch == nil {
		return watch.Maybe[Millis]{}
	}
	count := sketch.GetCount()
	rank := math.Ceil(share * count)
	estimate, _ := sketch.GetValueAtQuantile(min(1, (rank-0.5)/max(1, count-1))) // it has values
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(estimate, 'g', 3, 64), 64)
	least, _ := sketch.GetMinValue()
	most, _ := sketch.GetMaxValue()
	if rank == count {
		rounded = most
	}
	return watch.Known(millis(time.Duration(min(max(rounded, least), most))))
}

func (h histograms) mean(name string) watch.Maybe[Millis] {
	sketch := h[name]
	if sketch == nil {
		return watch.Maybe[Millis]{}
	}
	return watch.Known(millis(time.Duration(sketch.GetSum() / sketch.GetCount())))
}
