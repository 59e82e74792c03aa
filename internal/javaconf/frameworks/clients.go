package frameworks

import (
	"cmp"
	"slices"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// clients are those of Feign and Ribbon.
type clients struct {
	// fallback is for any name but those of the others. It is nil if neither is in use.
	fallback *javaconf.Client
	others   []*javaconf.Client
	// configured is true if some key is the fallback's.
	configured bool
	zuul       bool
}

func (c clients) any() bool { return c.fallback != nil }

// usual returns the fallback, unless the files suggest that every client has a name.
func (c clients) usual() *javaconf.Client {
	if c.configured || len(c.others) == 0 {
		return c.fallback
	}
	return nil
}

func (c clients) where(matches func(name string) bool) *javaconf.Client {
	if i := slices.IndexFunc(c.others, func(client *javaconf.Client) bool { return matches(client.Name) }); i >= 0 {
		return c.others[i]
	}
	return nil
}

func (c clients) named(name string) *javaconf.Client { return c.where(sameAs(name)) }

func (c clients) about(name string) *javaconf.Client {
	name = topic(name)
	return c.where(func(other string) bool { return topic(other) == name })
}

// readClients lets Ribbon time a client only if Feign has no block for it, as
// LoadBalancerFeignClient does.
func (r *reading) readClients() clients {
	all := clients{zuul: r.hasPrefix("zuul")}
	if !r.uses(ribbon, feignClient, feignConnections, feignHystrix) {
		return all
	}
	r.assume("Calls are blocking socket reads on platform threads, which no interrupt ends.")
	blocks := r.feignBlocks()
	for _, name := range defaultFirst(r.namesIn(feignClient), r.namesIn(ribbon)) {
		var client *javaconf.Client
		if block := cmp.Or(blocks[name], blocks[defaultName]); block != nil || !r.uses(ribbon) {
			client = r.readFeign(name, block, all.zuul)
		} else {
			client = r.readRibbon(name)
		}
		if name == defaultName {
			all.fallback = client
		} else {
			all.others = append(all.others, client)
		}
	}
	all.configured = blocks[defaultName] != nil || slices.Contains(r.namesIn(ribbon), defaultName)
	return all
}

// feignBlocks returns the first key that Feign reads of each name's block.
func (r *reading) feignBlocks() map[string]*spring.Property {
	first := map[string]*spring.Property{}
	for _, c := range r.claims {
		if c.table == feignClient && first[c.name] == nil && r.isRead(c) {
			first[c.name] = c.Property
		}
	}
	return first
}

// addUnguarded gives a chain of its own to each client that is in none.
func (r *reading) addUnguarded(all clients) {
	chained := map[*javaconf.Client]bool{nil: true}
	for _, chain := range r.Chains {
		chained[chain.Client] = true
	}
	for _, client := range append(all.others, all.usual()) {
		if !chained[client] {
			r.Chains = append(r.Chains, javaconf.Chain{Client: client})
		}
	}
}

func (r *reading) showClient(c *javaconf.Client) {
	r.show(c.Subject, row{"connect_ms", c.Connect}, row{"read_ms", c.Read}, row{"attempts", c.Attempts})
}
