package frameworks

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// clients are an application's Feign and Ribbon clients, or its HTTP client beans.
type clients struct {
	// named has a client for each name that the files give.
	named []*javaconf.Client
	// unnamed stands for a client of any other name. It is nil if neither Feign nor Ribbon is in use.
	unnamed *javaconf.Client
	// hasDefaultBlock is true if the files have keys for every client, which unnamed takes its values from.
	hasDefaultBlock bool
	// zuul is true if the application has Zuul, which makes commands and reads Ribbon's keys itself.
	zuul bool
}

// likelyUnnamed returns the unnamed client, or nil if the files suggest that they name every client.
func (c clients) likelyUnnamed() *javaconf.Client {
	if c.hasDefaultBlock || len(c.named) == 0 {
		return c.unnamed
	}
	return nil
}

// find returns the first client whose name passes a test, or nil.
func (c clients) find(test func(name string) bool) *javaconf.Client {
	for _, client := range c.named {
		if test(client.Name) {
			return client
		}
	}
	return nil
}

// forService returns the client of the service that the name of a command, a pool or an instance suggests, or nil.
func (c clients) forService(name string) *javaconf.Client {
	service := serviceOf(name)
	return c.find(func(clientName string) bool { return serviceOf(clientName) == service })
}

var roleSuffix = regexp.MustCompile(`(feign|client|service|api)+$`)

// serviceOf returns what the names of a client and of its interface tend to share: shelf, for both shelf-service and
// ShelfClient#count().
func serviceOf(name string) string {
	name, _, _ = strings.Cut(name, "#")
	return roleSuffix.ReplaceAllString(spring.Normalise(name), "")
}

// readClients reads the clients of Feign and Ribbon. As in LoadBalancerFeignClient, Ribbon times a client only if
// Feign has no block for that client.
func readClients(cfg *config) clients {
	all := clients{zuul: hasPrefix(cfg.env.Properties, "zuul")}
	if !cfg.keys.uses(ribbon, feignClient, feignConnections, feignHystrix) {
		return all
	}
	cfg.report.assume("Calls are blocking socket reads on platform threads, which no interrupt ends.")
	feignKeys := firstFeignKeys(cfg.keys)
	ribbonNames := cfg.keys.blockNames(ribbon)
	for _, name := range defaultFirst(cfg.keys.blockNames(feignClient), ribbonNames) {
		feignKey := cmp.Or(feignKeys[name], feignKeys[defaultName])
		var client *javaconf.Client
		if feignKey == nil && ribbonNames != nil {
			client = readRibbon(cfg, name)
		} else {
			client = readFeign(cfg, name, feignKey, all.zuul)
		}
		if name == defaultName {
			all.unnamed = client
		} else {
			all.named = append(all.named, client)
		}
	}
	all.hasDefaultBlock = feignKeys[defaultName] != nil || slices.Contains(ribbonNames, defaultName)
	return all
}

// withUnchainedClients returns the chains, and one more chain for each client that is in none of them.
func withUnchainedClients(chains []javaconf.Chain, all clients) []javaconf.Chain {
	chained := map[*javaconf.Client]bool{}
	for _, chain := range chains {
		chained[chain.Client] = true
	}
	for _, client := range append(slices.Clone(all.named), all.likelyUnnamed()) {
		if client != nil && !chained[client] {
			chains = append(chains, javaconf.Chain{Client: client})
		}
	}
	return chains
}
