package load

import "time"

// pending is the set of a load's unfinished requests. Adding and removing take constant time.
type pending []*request

func (p *pending) add(r *request) {
	r.index = len(*p)
	*p = append(*p, r)
}

// remove moves the last request into the place of r.
func (p *pending) remove(r *request) {
	requests := *p
	last := len(requests) - 1
	requests[r.index] = requests[last]
	requests[r.index].index = r.index
	requests[last] = nil
	*p = requests[:last]
}

// arrivals returns the instant at which each request arrived.
func (p *pending) arrivals() []time.Duration {
	var instants []time.Duration
	for _, r := range *p {
		instants = append(instants, r.arrived)
	}
	return instants
}
