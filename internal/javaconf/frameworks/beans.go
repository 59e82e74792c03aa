package frameworks

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

func isExecutorOrClient(b *spring.Bean) bool {
	return isExecutorBean(b) || b.Class == taskExecutor.class || isRequestFactory(b) || isConnectionManager(b)
}

// partOfBean names a bean by its ID or, if it has none, by its class and line.
func partOfBean(kind string, b *spring.Bean) javaconf.Part {
	return namedPart(kind, cmp.Or(b.ID, fmt.Sprint(b.Class, "-", b.At.Line)))
}

// leadingWord matches the first word of a name in camel case.
var leadingWord = regexp.MustCompile(`^.[a-z0-9]*`)

// readBeans reads the executors and the HTTP clients of Spring XML. It pairs an executor with the client whose ID
// begins with the same word.
func readBeans(cfg *config, _ clients) parts {
	pools := readExecutors(cfg)
	httpClients := readHTTPClients(cfg)
	var chains []javaconf.Chain
	for _, p := range pools {
		word := leadingWord.FindString(p.Name)
		beginsAlike := func(c *javaconf.Client) bool { return leadingWord.FindString(c.Name) == word }
		chain := javaconf.Chain{Pool: p}
		if i := slices.IndexFunc(httpClients, beginsAlike); i >= 0 {
			chain.Client = httpClients[i]
			cfg.report.assume("The tasks of %s call one host, through %s.", p.Name, chain.Client.Name)
		}
		chains = append(chains, chain)
	}
	return parts{chains: withUnchainedClients(chains, httpClients)}
}
