package frameworks

import (
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
)

// tomcat follows ServerProperties of Boot 3.3.5.
var tomcat = &table{
	subject:     javaconf.Subject{Kind: "tomcat"},
	blocks:      []string{"server.tomcat"},
	library:     needs("Tomcat", build.Tomcat),
	wrongBlocks: []string{"spring.server.tomcat", "spring.tomcat"},
	keys: []key{
		{"max", "threads.max", count, "200"},
		{"core", "threads.min-spare", count, "10"},
		{"queue", "threads.max-queue-capacity", count, unbounded},
		{"connections", "max-connections", count, "8192"},
		{"accept_count", "accept-count", count, "100"},
	},
	formerNames: map[string]string{"threads.max": "max-threads", "threads.min-spare": "min-spare-threads"},
	renaming:    renaming{version: stack.bootVersion, since: "2.3", until: "2.5"},
	commonMistakes: map[string]string{
		"threads.min":         "threads.min-spare",
		"threads.max-threads": "threads.max",
		"min-threads":         "threads.min-spare",
	},
}

func readTomcat(cfg *config, _ clients) parts {
	if !cfg.keys.uses(tomcat) {
		return parts{}
	}
	v := cfg.bind(tomcat, defaultName)
	queue := zeroIsUnbounded(v["queue"])
	p := &javaconf.Pool{
		Part:           javaconf.Part{Subject: tomcat.subject, Name: "tomcat"},
		Kind:           watch.TomcatKind,
		Core:           v["core"],
		Max:            v["max"],
		Queue:          queue,
		EffectiveMax:   v["max"],
		EffectiveQueue: queue,
	}
	if p.Core.Exceeds(p.Max) {
		p.Core = cfg.report.adjust(p.Subject, p.Core, p.Max.N, advice{
			severity: javaconf.Warning,
			clause:   "which is above threads.max",
			fix:      "Lower it.",
		})
	}
	if replacedByVirtualThreads(cfg, p.Core, p.Max, p.Queue) {
		p = threadPerTask(cfg.report, p.Part)
	} else {
		cfg.report.show(p.Subject, "core", p.Core)
		cfg.report.show(p.Subject, "max", p.Max)
		cfg.report.show(p.Subject, "queue", p.EffectiveQueue)
	}
	cfg.report.show(p.Subject, "connections", v["connections"])
	cfg.report.show(p.Subject, "accept_count", v["accept_count"])
	return parts{server: p}
}
