package javaconf

import (
	"fmt"
	"math"
	"strconv"
	"time"
)

// Provenance is how a value came to be in force.
type Provenance uint8

const (
	// Absent means that the files say nothing of the setting, and that it has no fixed default.
	Absent Provenance = iota
	// Default means that the value is the framework's default.
	Default
	// Derived means that the value follows from other values.
	Derived
	// Written means that a line of a file gives the value.
	Written
)

// A Value is a number, a flag or a word, with where it came from. The zero Value is unknown.
type Value struct {
	// N is the number. A time is in milliseconds, no limit is Unbounded, and a flag that is on is 1.
	N    float64
	Word string
	// Known is false if the files do not tell the value. A Written value is unknown if it is a placeholder that
	// nothing fills, or is invalid.
	Known bool

	Provenance Provenance
	// At is the line that gives the value. For a value that is not Written, it is the best line to look at, if any.
	At Place
	// Block is the prefix under which to set the value, such as hystrix.threadpool.orders, and Key is the whole key.
	Block, Key string
	// WrittenKey is the key as the line that gives the value spells it.
	WrittenKey string
	// Owner is the subject of that line. A value that is inherited from a default block has that block as its owner.
	Owner Subject
}

// Unbounded is the N of a limit that is not set.
var Unbounded = math.Inf(1)

// Derive returns the number n, computed from some inputs. The result is known only if every input is known, and it
// points to the line of the first input that has a line.
func Derive(n float64, inputs ...Value) Value {
	derived := Value{N: n, Known: true, Provenance: Derived}
	for _, input := range inputs {
		derived.Known = derived.Known && input.Known
		if derived.At == (Place{}) {
			derived.At = input.At
			derived.Block = input.Block
			derived.Key = input.Key
		}
	}
	return derived
}

// AdjustedTo returns v with the number n, marked as Derived. It returns v unchanged if v is unknown, or is n already.
func (v Value) AdjustedTo(n float64) Value {
	if v.Known && v.N != n {
		v.N = n
		v.Provenance = Derived
	}
	return v
}

// Above reports whether v is known, and is more than n.
func (v Value) Above(n float64) bool { return v.Known && v.N > n }

// Exceeds reports whether both values are known, and v is the greater.
func (v Value) Exceeds(other Value) bool { return other.Known && v.Above(other.N) }

// On reports whether a flag is known to be on.
func (v Value) On() bool { return v.Above(0) }

// Off reports whether a flag is known to be off.
func (v Value) Off() bool { return v.Known && !v.On() }

// IsUnbounded reports whether there is known to be no limit.
func (v Value) IsUnbounded() bool { return v.Known && v.N == Unbounded }

// IsWritten reports whether a line of a file gives v.
func (v Value) IsWritten() bool { return v.Provenance == Written }

// Applies reports whether the part has this setting at all, whether or not its value is known.
func (v Value) Applies() bool { return v.Provenance != Absent }

// Setting returns the setting that gives v. Its Key is empty if no setting does.
func (v Value) Setting() Setting { return Setting{Key: v.WrittenKey, At: v.At} }

// From returns FILE:LINE, default, derived or unknown.
func (v Value) From() string {
	switch v.Provenance {
	case Written:
		return v.At.String()
	case Derived:
		return "derived"
	case Default:
		return "default"
	default:
		return "unknown"
	}
}

// JSON returns v as a report has it: nil if v is unknown, and otherwise a word or a number.
func (v Value) JSON() any {
	switch {
	case !v.Known:
		return nil
	case v.Word != "" || v.IsUnbounded():
		return v.String()
	default:
		return v.N
	}
}

// String returns the word or the number, or else unknown or unbounded.
func (v Value) String() string {
	switch {
	case !v.Known:
		return "unknown"
	case v.Word != "":
		return v.Word
	case v.IsUnbounded():
		return "unbounded"
	default:
		return strconv.FormatFloat(v.N, 'f', -1, 64)
	}
}

// Time returns a time in the notation of a scenario, such as 1.5s, 2m or forever.
func (v Value) Time() string {
	const (
		minute  = 60_000
		longest = 1e12 // 30 years
	)
	switch {
	case !v.Known:
		return "unknown"
	case v.N > longest:
		return "forever"
	case v.N > 0 && math.Mod(v.N, minute) == 0:
		return fmt.Sprintf("%.0fm", v.N/minute)
	default:
		return time.Duration(v.N * float64(time.Millisecond)).String()
	}
}
