package spec

import (
	"time"

	"github.com/pooltop/pooltop/engine/clock"
)

// A Load is a stream of requests.
type Load struct {
	Entry
	Body
	Pace Pace

	At    []time.Duration // in order
	Count int

	Rate     Rate
	Arrivals Arrivals

	Clients int
	Think   Spread

	From, Until time.Duration
	// Each request takes the next of these, in turn.
	Tenants, Users []string
}

// Pace is the key that says when a load's requests arrive.
type Pace string

// A load has exactly one of these keys.
const (
	Listed     Pace = "at"
	Rated      Pace = "rate"
	ClosedLoop Pace = "clients"
)

// Arrivals is how the requests of a rate are spaced.
type Arrivals string

// The first of a load's Even arrivals is at its start.
const (
	Poisson Arrivals = "poisson"
	Even    Arrivals = "even"
)

var arrivals = choice(Poisson, Even)

func newLoad(entry Entry) *Load {
	return &Load{Entry: entry, Count: 1, Rate: Rate{Per: time.Second}, Arrivals: Poisson, Until: clock.Forever}
}

// Endless reports whether only a duration would stop the load.
func (l *Load) Endless() bool { return l.Pace != Listed && l.Until == clock.Forever }

func (l *Load) title() string { return "load " + l.Name }
func (l *Load) clone() entity { return cloneOf(l) }

func (l *Load) fields() []field {
	return []field{
		bind("at", instants, &l.At, "The times at which requests arrive.").insteadOf("rate", "clients").onlyIf(l.Pace == Listed),
		bind("count", count, &l.Count, "Requests at each of those times.").onlyIf(l.Pace == Listed),
		bind("rate", rate, &l.Rate, "Requests arrive at this rate, however slowly they are served.").insteadOf("at", "clients").onlyIf(l.Pace == Rated),
		bind("arrivals", arrivals, &l.Arrivals, "How the requests of a rate are spaced.").onlyIf(l.Pace == Rated),
		bind("clients", count, &l.Clients, "A closed loop: each client waits for its answer before it asks again.").insteadOf("at", "rate").onlyIf(l.Pace == ClosedLoop),
		bind("think", spread, &l.Think, "A client's pause between its requests.").onlyIf(l.Pace == ClosedLoop),
		bind("from", finite, &l.From, "No request arrives before this time."),
		bind("until", duration, &l.Until, "Requests stop just before this time."),
		bind("tenant", nameList, &l.Tenants, "The requests' tenant, or a list taken in turn."),
		bind("user", nameList, &l.Users, "The requests' user, or a list taken in turn."),
	}
}

func (l *Load) settle(problems *Problems) {
	l.Pace = Pace(oneOf(l, problems, string(Listed), string(Rated), string(ClosedLoop)))
	if l.lacks("do") {
		problems.Add(l.Pos, "%s needs do, the steps of each request", l.title())
	}
	if l.Until < l.From {
		problems.Add(l.PositionOf("until"), "%s: until %v is before from %v", l.title(), l.Until, l.From)
	}
}
