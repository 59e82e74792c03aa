package frameworks

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// qualifier is a package, a type argument or a space, of which Feign's command keys have none.
var qualifier = regexp.MustCompile(`(?:[a-z]\w*\.)+|<.*?>+|\s`)

// renameCommands returns the names of the commands. Feign's are Interface#method(Type,Type),
// and it reports the keys of a block that misses that form.
func (r *reading) renameCommands(clients clients, wraps bool) (names []string) {
	for _, c := range r.claims {
		if c.table != hystrixCommand || r.Generation == Boot3 {
			continue
		}
		switch right := qualifier.ReplaceAllString(c.name, ""); {
		case wraps && !clients.zuul && clients.named(c.name) != nil:
			r.assume("Every Hystrix command is Feign's, with the key that Feign gives it.")
			r.ignored(c, "Feign names a command after its method, and only the pool after its client", "Use one Interface#method(Type,Type) key for each method.")
		case !strings.Contains(c.name, "#"):
			names = append(names, c.name)
		case right != c.name || !strings.HasSuffix(right, ")"):
			if c.name = right; !strings.HasSuffix(right, ")") {
				right += "(Type,Type)"
			}
			r.ignored(c, "Feign's command key has brackets, simple type names and no spaces", "Use "+right)
			if c.name == right {
				names = append(names, right)
			}
		case !wraps:
			r.ignored(c, "Feign makes no commands unless it is told to", "Set feign.hystrix.enabled=true")
		default:
			names = append(names, c.name)
		}
	}
	return names
}

var role = regexp.MustCompile(`(feign|client|service|api)+$`)

// topic is what a client's name and its interface's tend to share: shelf, for both
// shelf-service and ShelfClient#count().
func topic(name string) string {
	name, _, _ = strings.Cut(name, "#")
	return role.ReplaceAllString(spring.Squash(name), "")
}

// chainHystrix gives each command its pool and its client. The first of each is the default.
func (r *reading) chainHystrix(commands []command, pools []*javaconf.Pool, clients clients, wraps bool) {
	named := pools[1:]
	for _, client := range clients.others {
		if wraps && !slices.ContainsFunc(pools, func(p *javaconf.Pool) bool { return topic(p.Name) == topic(client.Name) }) {
			own := *pools[0] // Feign gives each client a pool, for which the default is only a pattern
			own.Name, own.Core.Block = client.Name, hystrixPool.block(r.Generation, client.Name)
			pools = append(pools, &own)
		}
	}
	poolFor := func(name string) *javaconf.Pool {
		return pools[max(0, slices.IndexFunc(pools, func(p *javaconf.Pool) bool { return topic(p.Name) == topic(name) }))]
	}
	add := func(c command, pool *javaconf.Pool, client *javaconf.Client, spare bool) {
		if c.Command.OnCaller.On() {
			pool = nil
		}
		r.Chains = append(r.Chains, javaconf.Chain{Guard: c.Guard, Pool: pool, Client: client, Spare: spare})
	}
	for _, client := range clients.others {
		add(commands[0], poolFor(client.Name), client, false)
	}
	for _, pool := range named {
		if clients.about(pool.Name) == nil {
			add(commands[0], pool, clients.usual(), false)
		}
	}
	add(commands[0], pools[0], clients.usual(), len(clients.others) > 0 || len(pools) > 1)
	for _, c := range commands[1:] {
		client := cmp.Or(clients.about(c.Name), clients.usual())
		if client != nil && client != clients.fallback {
			r.assume("A command calls the client whose name is like its own.")
		}
		if c.distinct {
			add(c, poolFor(cmp.Or(c.poolKey, c.Name)), client, false)
		}
	}
}
