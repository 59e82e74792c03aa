package frameworks

import (
	"cmp"
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
)

var serverRenaming = renaming{version: stack.bootVersion, since: "2.3", until: "2.5"}

// Each of these servers starts every thread that it may before it queues a request.
var (
	tomcat = &table{
		source:      "ServerProperties and TomcatWebServerFactoryCustomizer of Boot 3.3.5",
		subject:     javaconf.Subject{Kind: "tomcat"},
		blocks:      []string{"server.tomcat"},
		library:     needs("Tomcat", build.Tomcat),
		renaming:    serverRenaming,
		wrongBlocks: []string{"spring.server.tomcat", "spring.tomcat"},
		keys: []key{
			{"max", "threads.max", count, "200"},
			{"core", "threads.min-spare", count, "10"},
			{"queue", "threads.max-queue-capacity", count, unbounded},
			{"connections", "max-connections", count, "8192"},
			{"accept_count", "accept-count", count, "100"},
		},
		formerNames: map[string]string{"threads.max": "max-threads", "threads.min-spare": "min-spare-threads"},
		firstBoot:   map[string]string{"threads.max-queue-capacity": "3.3"},
		commonMistakes: map[string]string{
			"threads.min":         "threads.min-spare",
			"threads.max-threads": "threads.max",
			"min-threads":         "threads.min-spare",
		},
	}
	jetty = &table{
		source:   "ServerProperties and JettyThreadPool of Boot 3.3.5",
		subject:  javaconf.Subject{Kind: "jetty"},
		blocks:   []string{"server.jetty"},
		library:  needs("Jetty", build.Jetty),
		renaming: serverRenaming,
		keys: []key{
			{"max", "threads.max", count, "200"},
			{"core", "threads.min", count, "8"},
			{"queue", "threads.max-queue-capacity", count, unbounded},
			{"keep_alive", "threads.idle-timeout", duration, "60s"},
			{"connections", "max-connections", count, unbounded},
		},
		formerNames: map[string]string{
			"threads.max":                "max-threads",
			"threads.min":                "min-threads",
			"threads.idle-timeout":       "thread-idle-timeout",
			"threads.max-queue-capacity": "max-queue-capacity",
		},
		firstBoot: map[string]string{
			"threads.max":                "2.2",
			"threads.min":                "2.2",
			"threads.idle-timeout":       "2.2",
			"threads.max-queue-capacity": "2.3",
			"max-connections":            "3.2",
		},
	}
	undertow = &table{
		source:   "ServerProperties of Boot 3.3.5, and Undertow.Builder of 2.3",
		subject:  javaconf.Subject{Kind: "undertow"},
		blocks:   []string{"server.undertow"},
		library:  needs("Undertow", build.Undertow),
		renaming: serverRenaming,
		keys: []key{
			{"max", "threads.worker", count, ""},
			{"io_threads", "threads.io", count, ""},
		},
		formerNames: map[string]string{"threads.worker": "worker-threads", "threads.io": "io-threads"},
	}
)

// servers is in the order in which Boot prefers them.
var servers = []struct {
	*table
	// derive works out the values that the table alone does not give. It may be nil.
	derive func(*config, values)
}{
	{tomcat, deriveTomcatConnections},
	{jetty, nil},
	{undertow, deriveUndertowSizes},
}

// serverCustomizers are the classes through which code may change a server's pool.
var serverCustomizers = []string{
	"TomcatServletWebServerFactory", "TomcatConnectorCustomizer", "TomcatProtocolHandlerCustomizer",
	"JettyServletWebServerFactory", "JettyServerCustomizer", "UndertowServletWebServerFactory",
	"UndertowBuilderCustomizer",
}

// readServer reads the server that the build has. Where the build does not tell, the keys do.
func readServer(cfg *config, _ clients) parts {
	servesServlets := cfg.build.Boot.Known() && cfg.build.Has(build.WebMVC) == build.Yes
	for _, server := range servers {
		isSure := servesServlets && cfg.presence(server.table) == build.Yes
		if !isSure && !cfg.keys.uses(server.table) {
			continue
		}
		v := cfg.bind(server.table, defaultName)
		dropLimitsBelowOne(cfg.report, server.table, v)
		if server.derive != nil {
			server.derive(cfg, v)
		}
		if cfg.code.Mentions(serverCustomizers...) && cfg.code.HasUntracedCall(serverSetters...) {
			v.forgetDefaults()
		}
		checkOtherServers(cfg, server.table)
		return parts{server: newServer(cfg, server.table, v)}
	}
	return parts{}
}

// checkOtherServers notes the size that the files give a server which Boot passes over for another on the classpath.
func checkOtherServers(cfg *config, chosen *table) {
	for _, other := range servers {
		if other.table != chosen && cfg.keys.uses(other.table) {
			cfg.checkEffectUnlessCodeReads(false, advice{
				severity: javaconf.Info,
				clause:   "while " + chosen.library.name + " is on the classpath, because Boot prefers that server",
				fix:      "Exclude " + chosen.library.name + " from the build, or remove the key.",
			}, cfg.bind(other.table, defaultName)["max"])
		}
	}
}

// serverSetters are the methods with which the serverCustomizers change a limit.
var serverSetters = []string{
	"setMaxThreads", "setMinSpareThreads", "setMaxConnections", "setAcceptCount", "setExecutor", "setThreadPool",
	"setWorkerThreads",
}

// dropLimitsBelowOne puts back the default of each limit that is not positive, which Boot passes over. Only Jetty
// takes a queue of 0, as no queue.
func dropLimitsBelowOne(report *report, t *table, v values) {
	for _, k := range t.keys {
		written := v[k.field]
		isHandOff := t == jetty && k.field == "queue" && written.N == 0
		if !written.Known || written.N > 0 || k.defaultText == "" || isHandOff {
			continue
		}
		fallback := k.defaultValue()
		if !fallback.IsUnbounded() {
			report.adjust(t.subject, written, fallback.N, advice{
				severity: javaconf.Warning,
				clause:   "which Boot passes over",
				fix:      "Give a limit of 1 or more.",
			})
		}
		v[k.field] = withDefault(written, fallback.N)
	}
}

// deriveTomcatConnections gives the limit of connections the default that it had until Boot 2.1.12 and 2.2.3.
func deriveTomcatConnections(cfg *config, v values) {
	const formerDefault = 10_000
	boot := cfg.build.Boot
	isFormer := boot.Before(2, 1) || boot.Before(2, 2) && boot.Patch < 12 || boot.Before(2, 3) && boot.Patch < 3
	if isFormer && v["connections"].Provenance == javaconf.Default {
		v["connections"] = withDefault(v["connections"], formerDefault)
	}
}

// deriveUndertowSizes gives the pool a fixed size. By default that is eight workers for each processor, and at least
// 16, whatever threads.io is.
func deriveUndertowSizes(cfg *config, v values) {
	const workersPerIOThread = 8
	ioThreads := float64(max(cfg.cpus, 2))
	for field, n := range map[string]float64{"io_threads": ioThreads, "max": workersPerIOThread * ioThreads} {
		if !v[field].IsWritten() {
			size := withDefault(v[field], n)
			size.Known = cfg.cpus > 0
			v[field] = size
		}
	}
	if !v["max"].Known && !v["max"].IsWritten() {
		cfg.report.assume("Undertow's default size is unknown without --cpus.")
	}
	v["core"] = javaconf.Derive(v["max"].N, v["max"])
	v["queue"] = defaultNumber(javaconf.Unbounded)
}

// newServer returns and reports a server's pool.
func newServer(cfg *config, t *table, v values) *javaconf.Pool {
	p := &javaconf.Pool{
		Part:           javaconf.Part{Subject: t.subject, Name: t.subject.Kind},
		Kind:           watch.TomcatKind,
		Core:           v["core"],
		Max:            v["max"],
		Queue:          v["queue"],
		KeepAlive:      v["keep_alive"],
		EffectiveMax:   v["max"],
		EffectiveQueue: v["queue"],
	}
	if p.Core.Exceeds(p.Max) && t == jetty {
		why := fmt.Sprintf("Jetty refuses a maximum of %v threads, below its minimum of %v.", p.Max, p.Core)
		cfg.report.add(javaconf.WillNotStart(p.Subject, cmp.Or(p.Max.At, p.Core.At), why, "Lower "+p.Core.Key+"."))
	} else if p.Core.Exceeds(p.Max) {
		p.Core = cfg.report.adjust(p.Subject, p.Core, p.Max.N, advice{
			severity: javaconf.Warning,
			clause:   "which is above threads.max",
			fix:      "Lower " + p.Core.Key + ".",
		})
	}
	if t == tomcat && replacedByVirtualThreads(cfg, p.Core, p.Max, p.Queue) ||
		t == jetty && replacedByVirtualThreads(cfg) { // Jetty keeps its pool, but not for requests
		p = threadPerTask(cfg.report, p.Part, javaconf.Value{At: virtualThreadsAt(cfg)})
	} else {
		cfg.report.show(p.Subject, "core", p.Core)
		cfg.report.show(p.Subject, "max", p.Max)
		cfg.report.show(p.Subject, "queue", p.EffectiveQueue)
	}
	for _, field := range []string{"connections", "accept_count", "io_threads"} {
		if value, has := v[field]; has {
			cfg.report.show(p.Subject, field, value)
		}
	}
	return p
}
