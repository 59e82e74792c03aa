package javaconf

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A Place is a line of a file. The zero value is nowhere.
type Place struct {
	File string
	Line int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// MarshalJSON writes FILE:LINE, or null.
func (p Place) MarshalJSON() ([]byte, error) {
	return json.Marshal(watch.Maybe[string]{Value: p.String(), Known: p.File != ""})
}

// A Setting is a key as it is spelt at some line. One line may have several.
type Setting struct {
	Key string
	At  Place
}

// Source is how a value came to be in force.
type Source uint8

// The zero value is that of a setting which the files cannot tell.
const (
	Untold Source = iota
	Default
	Derived
	Written
)

// A Value is a number, a flag or a word. The zero value is unknown.
type Value struct {
	// N is in milliseconds for a time, infinite for no limit, and 1 for a flag that is on.
	N     float64
	Word  string
	Known bool

	Source Source
	// At is the line that gives it or, for any other source, the best one to look at.
	At Place
	// Block is where to set it, such as hystrix.threadpool.orders, and Key its whole key there.
	Block, Key string
	// Spelt is the key of the line that gives it, and Owner the subject of that line.
	Spelt string
	Owner Subject
}

// Unbounded is the N of a limit that is not set.
var Unbounded = math.Inf(1)

// Derive returns n, which is known only if all that it follows from is.
func Derive(n float64, from ...Value) Value {
	derived := Value{N: n, Known: true, Source: Derived}
	for _, v := range from {
		derived.Known = derived.Known && v.Known
		if derived.At == (Place{}) {
			derived.At, derived.Block, derived.Key = v.At, v.Block, v.Key
		}
	}
	return derived
}

// Becomes returns v if it is n, and otherwise what the framework makes of it.
func (v Value) Becomes(n float64) Value {
	if v.Known && v.N != n {
		v.N, v.Source = n, Derived
	}
	return v
}

// Above reports whether v is known, and more than n.
func (v Value) Above(n float64) bool { return v.Known && v.N > n }

// Exceeds reports whether both are known, and v is the greater.
func (v Value) Exceeds(other Value) bool { return other.Known && v.Above(other.N) }

// On reports whether a flag is known to be on.
func (v Value) On() bool { return v.Above(0) }

// IsUnbounded reports whether there is known to be no limit.
func (v Value) IsUnbounded() bool { return v.Known && v.N == Unbounded }

// IsWritten reports whether a line of a file gives it.
func (v Value) IsWritten() bool { return v.Source == Written }

// Setting returns the setting that gives v, which has no Key if none does.
func (v Value) Setting() Setting { return Setting{Key: v.Spelt, At: v.At} }

// From returns FILE:LINE, default, derived or unknown.
func (v Value) From() string {
	return [...]string{Untold: "unknown", Default: "default", Derived: "derived", Written: v.At.String()}[v.Source]
}

// JSON returns nil, a word or a number.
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

// Time returns a time as a scenario would have it.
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
