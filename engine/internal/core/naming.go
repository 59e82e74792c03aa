package core

import (
	"math"
	"strconv"
	"strings"
)

// A WorkerNumber counts a pool's workers from 1. The zero value is before the first.
type WorkerNumber int32

// Next starts again at 1, rather than overflow.
func (n WorkerNumber) Next() WorkerNumber { return n%math.MaxInt32 + 1 }

// Name puts the number in place of a pattern's {n}.
func (n WorkerNumber) Name(pattern string) string {
	return strings.ReplaceAll(pattern, "{n}", strconv.Itoa(int(n)))
}
