package spec

import (
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/internal/base/setting"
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
	// Each request takes the next tenant and the next user, in turn.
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

var arrivals = Choice(Poisson, Even)

func newLoad(entry Entry) *Load {
	return &Load{
		Entry:    entry,
		Count:    1,
		Rate:     Rate{To: setting.Frequency{Per: time.Second}},
		Arrivals: Poisson,
		Until:    clock.Forever,
	}
}

// Endless reports whether only a duration would stop the load.
func (l *Load) Endless() bool { return l.Pace != Listed && l.Until == clock.Forever }

func (l *Load) title() string { return "load " + l.Name }
func (l *Load) clone() entity { return cloneOf(l) }

func (l *Load) fields() []Field {
	return []Field{
		Bind("at", timeList, &l.At, "The times at which requests arrive.").
			insteadOf("rate", "clients").OnlyIf(l.Pace == Listed),
		Bind("count", count, &l.Count, "Requests at each of those times.").OnlyIf(l.Pace == Listed),
		Bind("rate", rateOrRamp, &l.Rate, "Requests arrive at this rate, however slowly they are served.").
			insteadOf("at", "clients").OnlyIf(l.Pace == Rated),
		Bind("arrivals", arrivals, &l.Arrivals, "How the requests of a rate are spaced.").OnlyIf(l.Pace == Rated),
		Bind("clients", count, &l.Clients, "A closed loop: each client waits for its answer before it asks again.").
			insteadOf("at", "rate").OnlyIf(l.Pace == ClosedLoop),
		Bind("think", TimeSpread, &l.Think, "A client's pause between its requests.").OnlyIf(l.Pace == ClosedLoop),
		Bind("from", finiteTime, &l.From, "No request arrives before this time."),
		Bind("until", Time, &l.Until, "Requests stop just before this time."),
		Bind("tenant", NameList, &l.Tenants, "The requests' tenant, or a list taken in turn."),
		Bind("user", NameList, &l.Users, "The requests' user, or a list taken in turn."),
	}
}

func (l *Load) finalise(problems *Problems) {
	l.Pace = Pace(oneOf(l, problems, string(Listed), string(Rated), string(ClosedLoop)))
	if l.lacks("do") {
		problems.Add(l.Pos, "%s needs do, the steps of each request", l.title())
	}
	if l.Until < l.From {
		problems.Add(l.PositionOf("until"), "%s: until %v is before from %v", l.title(), l.Until, l.From)
	}
}
