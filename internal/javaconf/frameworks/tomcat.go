package frameworks

import (
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// This follows ServerProperties of Boot 3.3.5.
var tomcat = &table{
	subject: "tomcat", blocks: []string{"server.tomcat"}, misplaced: []string{"spring.server.tomcat", "spring.tomcat"},
	keys: []key{
		{"max", "threads.max", count, "200"},
		{"core", "threads.min-spare", count, "10"},
		{"queue", "threads.max-queue-capacity", count, unbounded},
		{"connections", "max-connections", count, "8192"},
		{"accept_count", "accept-count", count, "100"},
	},
	mistakes: map[string]string{"threads.min": "threads.min-spare", "threads.max-threads": "threads.max", "min-threads": "threads.min-spare"},
}

func (r *reading) readTomcat() {
	if !r.uses(tomcat) {
		return
	}
	v := r.bind(tomcat, defaultName)
	p := &javaconf.Pool{
		Part: javaconf.Part{Subject: tomcat.subjectOf(defaultName), Name: tomcat.subject}, Kind: watch.TomcatKind,
		Core: v["core"], Max: v["max"], Reach: v["max"], Queue: orNoLimit(v["queue"]), Depth: orNoLimit(v["queue"]),
	}
	if p.Core.Exceeds(p.Max) {
		p.Core = r.adjusted(p.Subject, p.Core, p.Max.N, javaconf.Warning, "which is above threads.max", "Lower it.")
	}
	if r.isVirtual(p.Core, p.Max, p.Queue) {
		p = r.perTask(p.Part)
	} else {
		r.show(p.Subject, row{"core", p.Core}, row{"max", p.Max}, row{"queue", p.Depth})
	}
	r.show(p.Subject, row{"connections", v["connections"]}, row{"accept_count", v["accept_count"]})
	r.Server = p
}
