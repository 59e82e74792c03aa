package core

import (
	"math"
	"strconv"
	"strings"
)

// A Number counts a pool's workers from 1. The zero value is before the first.
type Number int32

// Next starts again at 1, rather than overflow.
func (n Number) Next() Number { return n%math.MaxInt32 + 1 }

// Name puts the number in place of a pattern's {n}.
func (n Number) Name(pattern string) string {
	return strings.ReplaceAll(pattern, "{n}", strconv.Itoa(int(n)))
}
