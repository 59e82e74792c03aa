package frameworks

import (
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
)

// These are the keys of the clients that Boot's builders make. Boot 4 has one block for both kinds of client.
var (
	bootClients         = bootClientTable("spring.http.clients", "HttpClientsProperties of Boot 4.0.0")
	bootBlockingClients = bootClientTable("spring.http.client", "HttpClientProperties of Boot 3.4.0")
	bootReactiveClients = bootClientTable("spring.http.reactiveclient", "HttpReactiveClientProperties of Boot 3.5.0")

	bootClientTables = []*table{bootClients, bootBlockingClients, bootReactiveClients}
)

func bootClientTable(block, source string) *table {
	return &table{
		source:  source,
		subject: javaconf.Subject{Kind: "boot.http", Name: lastWord(block)},
		blocks:  []string{block},
		keys: []key{
			{"connect", "connect-timeout", duration, ""},
			{"read_timeout", "read-timeout", duration, ""},
		},
		otherKeys:      strings.Fields("factory connector redirects ssl imperative reactive service"),
		commonMistakes: map[string]string{"connection-timeout": "connect-timeout"},
	}
}

// readBootClients returns a client for each block of Boot's keys that the files have.
func readBootClients(cfg *config) []*javaconf.Client {
	var all []*javaconf.Client
	for _, t := range bootClientTables {
		if v := bindBootClients(cfg, t); v["connect"].IsWritten() || v["read_timeout"].IsWritten() {
			c := newHTTPClient(cfg.report, javaconf.Part{Subject: t.subject, Name: "http-" + t.subject.Name}, v)
			c.NonBlocking = t == bootReactiveClients
			all = append(all, c)
		}
	}
	return all
}

// bootClientReleases has the first release of Boot that reads each block.
var bootClientReleases = map[*table][2]int{
	bootClients:         {4, 0},
	bootBlockingClients: {3, 4},
	bootReactiveClients: {3, 5},
}

// bindBootClients returns the values of a block of Boot's. It returns nil, and reports the keys, if the application's
// Boot does not read that block.
func bindBootClients(cfg *config, t *table) values {
	var fix func(match) string
	switch first := bootClientReleases[t]; {
	case cfg.build.Boot.Before(first[0], first[1]):
		fix = func(match) string { return "Set the timeout where the code builds the client." }
	case cfg.build.Boot.AtLeast(4, 0) && t != bootClients:
		fix = func(m match) string { return "Use " + bootClients.blocks[0] + "." + m.intendedKey }
	default:
		return cfg.bind(t, defaultName)
	}
	reportKeysOfOtherRelease(cfg, cfg.keys.matchesOf(t), fix)
	return nil
}
