package frameworks

import (
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
)

var ribbon = &table{
	source:      "DefaultClientConfigImpl of Ribbon 2.3.0, with the timeouts of Spring Cloud 2.2.10",
	subject:     javaconf.Subject{Kind: "ribbon", Name: wildcard},
	blocks:      []string{"*.ribbon", "ribbon"},
	wrongBlocks: []string{"feign.ribbon", "spring.ribbon"},
	library:     needs("Ribbon", build.Ribbon),
	netflixOnly: true,
	exactKeys:   true,
	keys: []key{
		{"connect", "ConnectTimeout", millis, "1000"},
		{"read_timeout", "ReadTimeout", millis, "1000"},
		{"same_server_retries", "MaxAutoRetries", count, "0"},
		{"next_server_retries", "MaxAutoRetriesNextServer", count, "1"},
		{"retries_writes", "OkToRetryOnAllOperations", flag, "false"},
		{"max", "MaxConnectionsPerHost", count, "50"},
		{"total", "MaxTotalConnections", count, "200"},
	},
	structuralFields: []string{"same_server_retries", "next_server_retries"},
	otherKeys: strings.Fields(`listOfServers NFLoadBalancerRuleClassName NIWSServerListClassName
		retryableStatusCodes`),
	commonMistakes: map[string]string{
		"ConnectionTimeout": "ConnectTimeout",
		"SocketTimeout":     "ReadTimeout",
		"MaxRetries":        "MaxAutoRetries",
	},
}

// These are Ribbon's default timeouts without Spring Cloud, in milliseconds.
const (
	plainRibbonConnect = 2000
	plainRibbonRead    = 5000
)

func assumeRibbon(cfg *config) {
	if cfg.build.Has(build.SpringRetry) == build.Yes {
		cfg.report.assume("Feign's clients go through Ribbon, and spring-retry makes the attempts that Ribbon allows.")
		return
	}
	cfg.report.assume("Feign's clients go through Ribbon, and spring-retry is absent.")
}

// newRibbonClient returns the client that has the timeouts and the retries of one of Ribbon's blocks.
func newRibbonClient(name string, v values) *javaconf.Client {
	sameServer, nextServer := ribbonRetries(v)
	return &javaconf.Client{
		Part:          ribbon.partOf(name),
		Connect:       zeroIsUnbounded(v["connect"]),
		Read:          zeroIsUnbounded(v["read_timeout"]),
		Attempts:      javaconf.Derive((sameServer.N+1)*(nextServer.N+1), nextServer, sameServer),
		RetriesWrites: v["retries_writes"],
	}
}

func ribbonRetries(v values) (sameServer, nextServer javaconf.Value) {
	return negativeIsZero(v["same_server_retries"]), negativeIsZero(v["next_server_retries"])
}

// readRibbon reads a client that has Ribbon's timeouts and retries.
func readRibbon(cfg *config, name string) *javaconf.Client {
	assumeRibbon(cfg)
	v := cfg.bind(ribbon, name)
	c := newRibbonClient(name, v)
	if cfg.generation == XML && !c.Connect.IsWritten() {
		c.Connect.N = plainRibbonConnect
	}
	if cfg.generation == XML && !c.Read.IsWritten() {
		c.Read.N = plainRibbonRead
	}
	cfg.report.showClient(c)
	cfg.report.show(c.Subject, "budget_ms", c.Budget())
	cfg.report.showIfWritten(c.Subject, "retries_writes", c.RetriesWrites)
	if v["max"].IsWritten() || v["total"].IsWritten() {
		c.Connections = lesser(v["max"], v["total"])
		c.Acquire = defaultNumber(javaconf.Unbounded)
		cfg.report.showConnections(c, v["total"])
	}
	return c
}

// checkShadowedRibbonKeys reports a client's Ribbon keys, which the Feign key at feignKeyAt puts out of use.
func checkShadowedRibbonKeys(cfg *config, name string, feignKeyAt javaconf.Place) {
	v := cfg.bind(ribbon, name)
	fields := []string{"connect", "read_timeout", "same_server_retries", "next_server_retries", "retries_writes"}
	for _, field := range fields {
		lost := v[field]
		if lost.Owner != ribbon.subjectOf(name) {
			continue
		}
		assumeRibbon(cfg)
		cfg.report.add(shadowedKey(lost.Owner, lost.Setting(), feignKeyAt,
			"any key in Feign's block replaces Ribbon's timeouts, and ends its retries",
			"Set the timeouts in Feign's block, or remove that block."))
	}
}
