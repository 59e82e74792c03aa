package frameworks

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
)

// qualifier matches a package, a type argument or a space. Feign's command keys have none of those.
var qualifier = regexp.MustCompile(`(?:[a-z]\w*\.)+|<.*?>+|\s`)

// commandNames returns the names of the commands that the files configure. Feign names a command
// Interface#method(Type,Type), and commandNames reports the keys of a block that Feign's names will miss.
func commandNames(cfg *config, clients clients, feignMakesCommands bool) []string {
	var names []string
	for _, m := range cfg.keys.matchesOf(hystrixCommand) {
		feignName := qualifier.ReplaceAllString(m.blockName, "")
		hasBrackets := strings.HasSuffix(feignName, ")")
		switch {
		case feignMakesCommands && !clients.zuul && clients.called(m.blockName) != nil:
			cfg.report.assume("Every Hystrix command is Feign's, with the key that Feign gives it.")
			cfg.report.add(ignoredKey(m,
				"Feign names a command after its method, and only the pool after its client",
				"Use one Interface#method(Type,Type) key for each method."))
		case !strings.Contains(m.blockName, "#"):
			names = append(names, m.blockName)
		case feignName != m.blockName || !hasBrackets:
			m.blockName = feignName
			fix := "Use " + feignName
			if hasBrackets {
				names = append(names, feignName)
			} else {
				fix += "(Type,Type)"
			}
			cfg.report.add(ignoredKey(m, "Feign's command key has brackets, simple type names and no spaces", fix))
		case !feignMakesCommands:
			cfg.report.add(ignoredKey(m,
				"Feign makes no commands unless its support for Hystrix is on",
				"Set feign.hystrix.enabled=true"))
		default:
			names = append(names, m.blockName)
		}
	}
	return names
}

// poolsByService returns the first of some pools for each result of serviceOf.
func poolsByService(pools []*javaconf.Pool) map[string]*javaconf.Pool {
	byService := map[string]*javaconf.Pool{}
	for _, p := range slices.Backward(pools) {
		byService[serviceOf(p.Name)] = p
	}
	return byService
}

// poolsForFeignClients returns a copy of the default pool, which is pools[0], for each client that has no block.
// Feign gives every client a pool of its own.
func poolsForFeignClients(pools []*javaconf.Pool, clients clients, generation Generation) []*javaconf.Pool {
	var copies []*javaconf.Pool
	byService := poolsByService(pools)
	for _, client := range clients.named {
		if byService[serviceOf(client.Name)] != nil {
			continue
		}
		own := *pools[0]
		own.Name = client.Name
		own.Core.Block = hystrixPool.block(generation, client.Name)
		copies = append(copies, &own)
		byService[serviceOf(own.Name)] = &own
	}
	return copies
}

// hystrixChains pairs commands, pools and clients by their names. The first command and the first pool are the
// defaults.
func hystrixChains(
	report *report, commands []command, pools, feignPools []*javaconf.Pool, clients clients,
) []javaconf.Chain {
	defaultCommand, defaultPool := commands[0], pools[0]
	allPools := slices.Concat(pools, feignPools)
	byService := poolsByService(allPools)
	poolFor := func(name string) *javaconf.Pool { return cmp.Or(byService[serviceOf(name)], defaultPool) }

	var chains []javaconf.Chain
	for _, client := range clients.named {
		chains = append(chains, defaultCommand.chain(poolFor(client.Name), client))
	}
	for _, pool := range pools[1:] {
		if clients.forService(pool.Name) == nil {
			chains = append(chains, defaultCommand.chain(pool, clients.likelyUnnamed()))
		}
	}
	allDefaults := defaultCommand.chain(defaultPool, clients.likelyUnnamed())
	allDefaults.Hypothetical = len(clients.named) > 0 || len(allPools) > 1
	chains = append(chains, allDefaults)

	for _, c := range commands[1:] {
		client := clients.forService(c.Name)
		if client != nil {
			report.assume("A command calls the client whose name is like its own.")
		}
		if c.hasOwnValues {
			pool := poolFor(cmp.Or(c.poolKey, c.Name))
			chains = append(chains, c.chain(pool, cmp.Or(client, clients.likelyUnnamed())))
		}
	}
	return chains
}

// chain returns the path of the command's calls. Under semaphore isolation that path has no pool.
func (c command) chain(pool *javaconf.Pool, client *javaconf.Client) javaconf.Chain {
	if c.Command.OnCaller.On() {
		pool = nil
	}
	return javaconf.Chain{Guard: c.Guard, Pool: pool, Client: client}
}

// hystrixPools has the pools that have been read, by their keys.
type hystrixPools map[string]*javaconf.Pool

func poolsByName(pools []*javaconf.Pool) hystrixPools {
	byName := hystrixPools{}
	for _, p := range pools {
		byName[p.Name] = p
	}
	return byName
}

// forCommand returns the pool of a key, unless the command's threadPoolKeyOverride names another. It reads the pool
// when a command under thread isolation first needs that pool.
func (pools hystrixPools) forCommand(cfg *config, c command, key string) *javaconf.Pool {
	key = cmp.Or(c.poolKey, key)
	if pools[key] == nil && !c.Command.OnCaller.On() {
		pools[key] = readHystrixPool(cfg, key, true)
	}
	return pools[key]
}
