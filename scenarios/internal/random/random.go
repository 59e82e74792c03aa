// Package random gives each source of randomness in a run a [Stream] of its own, so that drawing more
// from one stream leaves the others as they were. Loads, backends, loaders and steps draw from it.
package random

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// z99 is the 99th percentile of the standard normal distribution.
const z99 = 2.3263478740408408

// A Stream is a seeded sequence of random values. It is safe for concurrent use.
type Stream struct {
	mu   sync.Mutex
	rand *rand.Rand
}

// New returns the stream of that name for a seed.
func New(seed int64, name string) *Stream {
	key := sha256.Sum256(fmt.Append(nil, seed, " ", name))
	source := rand.NewPCG(binary.BigEndian.Uint64(key[:]), binary.BigEndian.Uint64(key[8:]))
	return &Stream{rand: rand.New(source)}
}

// Time draws a time from a spread.
func (s *Stream) Time(spread spec.Spread) time.Duration {
	if spread.Shape == spec.Fixed {
		return spread.Low
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	low, high := float64(spread.Low), float64(spread.High)
	switch spread.Shape {
	case spec.Exponential:
		return Duration(low * s.rand.ExpFloat64())
	case spec.Uniform:
		return Duration(low + float64((high-low)*s.rand.Float64())) // the conversion keeps arm64 from fusing
	default:
		return Duration(low * math.Pow(high/low, s.rand.NormFloat64()/z99))
	}
}

// Gap draws the distance to the next arrival of a Poisson process of rate 1.
func (s *Stream) Gap() float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.rand.ExpFloat64()
}

// Happens returns true for that share of its calls.
func (s *Stream) Happens(share spec.Share) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.rand.Float64()*100 < share
}

// UUID draws a version 4 UUID.
func (s *Stream) UUID() string {
	return uuid.Must(uuid.NewRandomFromReader((*reader)(s))).String()
}

type reader Stream

func (r *reader) Read(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := range p {
		p[i] = byte(r.rand.Uint32())
	}
	return len(p), nil
}

// Duration rounds a number of nanoseconds. A number too large for a time.Duration gives Forever.
func Duration(nanoseconds float64) time.Duration {
	if nanoseconds < float64(clock.Forever) {
		return time.Duration(math.Round(nanoseconds))
	}
	return clock.Forever
}
