package frameworks

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

func isExecutorOrClient(b *spring.Bean) bool {
	return isExecutorBean(b) || b.Class == taskExecutor.class || isRequestFactory(b) || isConnectionManager(b)
}

// partOfBean names a bean by its ID or, if it has none, by its class and line.
func partOfBean(kind string, b *spring.Bean) javaconf.Part {
	name := cmp.Or(b.ID, fmt.Sprint(b.Class, "-", b.At.Line))
	return javaconf.Part{Subject: javaconf.Subject{Kind: kind, Name: name}, Name: name}
}

// leadingWord matches the first word of a name in camel case.
var leadingWord = regexp.MustCompile(`^.[a-z0-9]*`)

// readBeans reads the executors and the HTTP clients of Spring XML. It pairs an executor with the client whose ID
// begins with the same word.
func readBeans(cfg *config, _ clients) parts {
	pools := readExecutors(cfg)
	httpClients := clients{named: readHTTPClients(cfg)}
	var chains []javaconf.Chain
	for _, p := range pools {
		word := leadingWord.FindString(p.Name)
		client := httpClients.find(func(name string) bool { return leadingWord.FindString(name) == word })
		if client != nil {
			cfg.report.assume("The tasks of %s call one host, through %s.", p.Name, client.Name)
		}
		chains = append(chains, javaconf.Chain{Pool: p, Client: client})
	}
	return parts{chains: withUnchainedClients(chains, httpClients)}
}
