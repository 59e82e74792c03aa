package frameworks

import (
	"fmt"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
)

// This follows HikariConfig of 5.1.0.
var hikari = &table{
	subject: "hikari", blocks: []string{"spring.datasource.hikari"}, misplaced: []string{"spring.datasource", "spring.hikari"},
	keys: []key{
		{"max", "maximum-pool-size", count, "10"},
		{"idle", "minimum-idle", count, ""},
		{"max_wait", "connection-timeout", millis, "30000"},
		{"idle_timeout", "idle-timeout", millis, "600000"},
		{"lifetime", "max-lifetime", millis, "1800000"},
	},
	mistakes: map[string]string{
		"max-pool-size": "maximum-pool-size", "max-active": "maximum-pool-size", "pool-size": "maximum-pool-size",
		"min-idle": "minimum-idle", "max-wait": "connection-timeout", "connect-timeout": "connection-timeout",
	},
}

// Hikari refuses or replaces a time that is below these, unless it is 0.
const (
	leastHikariWait     = 250
	leastHikariLifetime = 30_000
)

func (r *reading) readHikari() {
	for _, b := range r.env.Beans {
		if strings.HasPrefix(b.Class, "Hikari") {
			r.assume("The Hikari bean at %v is not checked: only spring.datasource.hikari is.", b.At)
		}
	}
	if !r.uses(hikari) {
		if r.Server != nil && len(r.Chains) == 0 {
			r.Chains = append(r.Chains, javaconf.Chain{Pool: r.Server})
		}
		return
	}
	r.assume("Boot makes the DataSource, so it reads spring.datasource.hikari.")
	v := r.bind(hikari, defaultName)
	c := &javaconf.Client{Part: javaconf.Part{Subject: hikari.subjectOf(defaultName), Name: "database"}, Connections: v["max"], Acquire: orNoLimit(v["max_wait"]), Database: true}
	if wait := v["max_wait"]; wait.Known && wait.N != 0 && wait.N < leastHikariWait {
		r.find(javaconf.WillNotStart(c.Subject, wait.At, fmt.Sprintf("connection-timeout is %v ms, and the least is %d.", wait, leastHikariWait), inMillis(wait)))
	}
	if c.Connections.Known && c.Connections.N < 1 {
		r.find(javaconf.WillNotStart(c.Subject, c.Connections.At, "maximum-pool-size must be 1 or more.", "Raise it."))
	}
	lifetime, idle := v["lifetime"], v["idle"]
	if k, _ := hikari.key("lifetime"); lifetime.On() && lifetime.N < leastHikariLifetime {
		lifetime = r.adjusted(c.Subject, lifetime, k.byDefault().N, javaconf.Warning, "which is under 30 s", inMillis(lifetime))
	}
	if !idle.IsWritten() {
		idle = javaconf.Derive(c.Connections.N, c.Connections)
	} else if idle.Exceeds(c.Connections) {
		idle = r.adjusted(c.Subject, idle, c.Connections.N, javaconf.Warning, "which is above maximum-pool-size", "Raise that, or lower this.")
	}
	r.needs(!idle.Known || c.Connections.Exceeds(idle), javaconf.Warning, "in a pool of fixed size", "Set minimum-idle below maximum-pool-size, or remove this.", v["idle_timeout"])
	r.show(c.Subject, row{"connections", c.Connections}, row{"min_idle", idle}, row{"acquire_ms", c.Acquire}, row{"max_lifetime_ms", orNoLimit(lifetime)})
	r.Chains = append(r.Chains, javaconf.Chain{Pool: r.Server, Client: c})
}

func inMillis(v javaconf.Value) string {
	return fmt.Sprintf("It counts milliseconds: for %v seconds, write %.0f.", v, 1000*v.N)
}
