package frameworks

import (
	"slices"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// shapingFields are those of the keys that decide what the chains are, or from which another value is
// derived. They act through the chains, with no value of their own there.
var shapingFields = []string{"enabled", "base", "isolation", "timed", "breaker", "pool_key", "grows", "same", "next"}

// noteWritten records a setting that a file gives.
func (r *reading) noteWritten(s javaconf.Setting) {
	if r.once("written", s) {
		r.Written = append(r.Written, s)
	}
}

// noteBound records the value that a file gives to one of a table's keys.
func (r *reading) noteBound(k key, v javaconf.Value) {
	if !v.Known || !slices.Contains(shapingFields, k.field) {
		r.noteWritten(v.Setting())
	}
}

// noteOtherKeys records the keys that are about pools and guards but in no table: the rest of a closed
// block's, and of Resilience4j's. The other keys of an open block are about such things as passwords.
func (r *reading) noteOtherKeys() {
	inTable := map[*spring.Property]bool{}
	for _, c := range r.claims {
		inTable[c.Property] = c.table.knows(c.meant)
		if c.table.closed && !inTable[c.Property] && r.isRead(c) {
			r.noteWritten(javaconf.Setting{Key: c.Key, At: c.At})
		}
	}
	for _, p := range r.env.Properties {
		if _, found := consume(p.Words(), "resilience4j"); found && !inTable[p] {
			r.noteWritten(javaconf.Setting{Key: p.Key, At: p.At})
		}
	}
}

// noteOtherProperties is noteOtherKeys for the bean of an executor, which has become the pool p.
func (r *reading) noteOtherProperties(b *spring.Bean, p *javaconf.Pool) {
	for _, s := range b.Settings {
		understood := sameAs("rejectedExecutionHandler")(s.Key) && p.WhenFull.Known ||
			sameAs("threadFactory")(s.Key) && p.Prefix.Known
		if !understood && slices.ContainsFunc(executorBean.others, sameAs(s.Key)) {
			r.noteWritten(javaconf.Setting{Key: s.Key, At: s.At})
		}
	}
}
