package frameworks

import (
	"maps"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
)

// chainsTo returns a chain to each of some clients, or else the chain as it is.
func chainsTo(chain javaconf.Chain, called []*javaconf.Client) []javaconf.Chain {
	if len(called) == 0 {
		return []javaconf.Chain{chain}
	}
	var chains []javaconf.Chain
	for i, client := range called {
		if !slices.Contains(called[:i], client) {
			chain.Client = client
			chains = append(chains, chain)
		}
	}
	return chains
}

// withUnchainedClients returns the chains, and one more chain for each client that is in none of them. It passes over
// a nil client.
func withUnchainedClients(chains []javaconf.Chain, all []*javaconf.Client) []javaconf.Chain {
	chained := map[*javaconf.Client]bool{}
	for _, chain := range chains {
		chained[chain.Client] = true
	}
	for _, client := range all {
		if client != nil && !chained[client] {
			chains = append(chains, javaconf.Chain{Client: client})
		}
	}
	return chains
}

// noteUndecidedParts names the pools and the clients that the application may not have.
func noteUndecidedParts(report *report, chains []javaconf.Chain) {
	subjects := map[string]bool{}
	for _, chain := range chains {
		if chain.Pool != nil && chain.Pool.Undecided {
			subjects[chain.Pool.Subject.String()] = true
		}
		if chain.Client != nil && chain.Client.Undecided {
			subjects[chain.Client.Subject.String()] = true
		}
	}
	if len(subjects) > 0 {
		report.assume("The code makes these only under a condition that may not hold: %s.",
			strings.Join(slices.Sorted(maps.Keys(subjects)), ", "))
	}
}
