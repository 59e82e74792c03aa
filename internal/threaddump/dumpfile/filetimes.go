package dumpfile

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/internal/threaddump"
)

const fileTimesNotice = "The dumps do not say when they were taken, so their files' times are used. " +
	"Those are wrong if the files were copied one by one."

// leastFileGap is longer than it takes to copy or unpack a dump's file among others.
const leastFileGap = 2 * time.Second

// borrowFileTimes gives each dump the time at which its file was written, and reports whether it did. It does so only
// if no dump has a time of its own, as none of Go's has, and the files look as if each was saved when it was taken.
func (c *contents) borrowFileTimes() bool {
	hasTime := func(dump threaddump.Dump) bool { return !dump.Taken.IsZero() || dump.Uptime > 0 }
	if len(c.dumps) < 2 || slices.ContainsFunc(c.dumps, hasTime) || slices.ContainsFunc(c.written, time.Time.IsZero) {
		return false
	}
	for i := 1; i < len(c.written); i++ {
		if c.written[i].Sub(c.written[i-1]) < leastFileGap {
			return false
		}
	}
	for i := range c.dumps {
		c.dumps[i].Taken = c.written[i]
		c.dumps[i].Zoned = true
	}
	return true
}
