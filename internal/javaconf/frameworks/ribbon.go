package frameworks

import (
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// This follows DefaultClientConfigImpl of 2.3.0, with the timeouts of Spring Cloud 2.2.10.
var ribbon = &table{
	subject: "ribbon/*", blocks: []string{"*.ribbon", "ribbon"}, removed: true, exact: true,
	misplaced: []string{"feign.ribbon", "spring.ribbon"},
	keys: []key{
		{"connect", "ConnectTimeout", millis, "1000"},
		{"read_timeout", "ReadTimeout", millis, "1000"},
		{"same", "MaxAutoRetries", count, "0"},
		{"next", "MaxAutoRetriesNextServer", count, "1"},
		{"writes", "OkToRetryOnAllOperations", flag, "false"},
		{"max", "MaxConnectionsPerHost", count, "50"},
		{"total", "MaxTotalConnections", count, "200"},
	},
	others:   strings.Fields("listOfServers NFLoadBalancerRuleClassName NIWSServerListClassName retryableStatusCodes"),
	mistakes: map[string]string{"ConnectionTimeout": "ConnectTimeout", "SocketTimeout": "ReadTimeout", "MaxRetries": "MaxAutoRetries"},
}

// Without Spring Cloud, Ribbon waits longer.
const (
	plainRibbonConnect = 2000
	plainRibbonRead    = 5000
)

func (r *reading) readRibbon(name string) *javaconf.Client {
	r.assume("Feign's clients go through Ribbon, and spring-retry is absent.")
	v := r.bind(ribbon, name)
	c := &javaconf.Client{
		Part:    javaconf.Part{Subject: ribbon.subjectOf(name), Name: name},
		Connect: orNoLimit(v["connect"]), Read: orNoLimit(v["read_timeout"]), RetriesWrites: v["writes"],
		Attempts: javaconf.Derive((orNone(v["same"]).N+1)*(orNone(v["next"]).N+1), v["next"], v["same"]),
	}
	if r.Generation == XML && !c.Connect.IsWritten() {
		c.Connect.N = plainRibbonConnect
	}
	if r.Generation == XML && !c.Read.IsWritten() {
		c.Read.N = plainRibbonRead
	}
	r.showClient(c)
	r.show(c.Subject, row{"budget_ms", c.Budget()})
	r.showWritten(c.Subject, row{"retries_writes", c.RetriesWrites})
	if v["max"].IsWritten() || v["total"].IsWritten() {
		c.Connections, c.Acquire = lesser(v["max"], v["total"]), byDefault(javaconf.Unbounded)
		r.show(c.Subject, row{"connections", c.Connections}, row{"connections_total", v["total"]})
	}
	return c
}

// shadowRibbon tells of a name's Ribbon keys, which any key of Feign's block puts out of use.
func (r *reading) shadowRibbon(name string, block *spring.Property) {
	v := r.bind(ribbon, name)
	for _, field := range []string{"connect", "read_timeout", "same", "next", "writes"} {
		if lost := v[field]; lost.Owner == ribbon.subjectOf(name) {
			r.assume("Feign's clients go through Ribbon, and spring-retry is absent.")
			r.find(shadowed(lost.Owner, lost.Spelt, lost.At, block.At, "any key in Feign's block replaces Ribbon's timeouts, and ends its retries",
				"Set the timeouts in Feign's block, or remove that block."))
		}
	}
}
