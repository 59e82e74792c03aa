package frameworks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/base/spelling"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// reportStrays finds the keys that were meant for a framework which will never see them.
func (r *reading) reportStrays() {
	referenced := r.env.Referenced()
	for _, c := range r.claims {
		switch {
		case referenced[c.Property]:
		case c.Garbled:
			r.ignored(c, "the file's byte-order mark has become part of it", "Save the file with no byte-order mark.")
		case len(c.table.blocksOn(r.Generation)) == 0:
			r.ignored(c, "the Spring Cloud of Boot 3 has no Hystrix or Ribbon", "Remove it, or give --stack netflix.")
		case r.isRead(c), !c.table.closed && !c.table.knows(c.meant):
		default:
			r.misspelt(c)
		}
	}
}

// isRead reports whether its framework finds it.
func (r *reading) isRead(c claim) bool {
	answers := func(name string) bool { return name != "" && c.Answers(c.block()+"."+name, !c.table.exact) }
	isOther := c.meant != "" && !c.table.knows(c.meant) && !c.table.exact
	return isOther || answers(c.meant) || r.Generation != Boot3 && answers(formerly[c.meant])
}

func (r *reading) misspelt(c claim) {
	right, why := c.block()+"."+c.meant, "no such key exists"
	if c.meant == "" {
		right = r.nearest(c)
	}
	switch {
	case sameAs(right)(c.Key) && c.table.exact:
		why = "this framework takes only its own spelling"
	case sameAs(c.rest)(formerly[c.meant]) || sameAs(c.rest)(c.meant) && c.table.onBoot3 != nil:
		why = fmt.Sprintf("it has another name on the stack %s", r.Generation)
	}
	if c.Variable {
		right = spring.Variable(right, !c.table.exact)
	}
	r.ignored(c, why, "Use "+right)
}

// nearest looks for a key that is in the wrong block, or lacks some of its words.
func (r *reading) nearest(c claim) string {
	framework := func(t *table) string { return strings.Split(t.blocks[0], ".")[0] }
	for _, rest := range []string{c.rest, lastWord(c.rest)} {
		if meant := c.table.misspelt(rest); meant != "" {
			return c.block() + "." + meant
		}
		for _, t := range tables {
			if meant := t.misspelt(rest); meant != "" && framework(t) == framework(c.table) && framework(t) != "spring" {
				return t.block(r.Generation, c.name) + "." + meant
			}
		}
	}
	meant, _ := spelling.Nearest(c.rest, slices.Concat(c.table.names(), c.table.others))
	return c.block() + "." + meant
}

func (r *reading) ignored(c claim, why, fix string) {
	r.find(javaconf.Finding{
		ID: findings.IgnoredKey, Severity: javaconf.Warning, Subject: c.subject(), At: c.At, Data: javaconf.Data{"key": c.Key},
		Why: fmt.Sprintf("Nothing reads %s: %s.", c.Key, why), Fix: fix,
	})
}

func (r *reading) reportOverridden() {
	fatal := map[javaconf.Place]int{} // YAML's own duplicates have been told of
	for i, f := range r.Findings {
		if f.ID == findings.DuplicateKey {
			fatal[f.At] = i
		}
	}
	for _, pair := range r.env.Overridden {
		loser, winner := pair[0], pair[1]
		f := shadowed(r.subjects[loser], loser.Key, loser.At, winner.At, "a .properties file beats YAML", "Keep one of them.")
		if loser.At.File == winner.At.File {
			f.ID, f.Why = findings.DuplicateKey, fmt.Sprintf("%s comes again at line %d, and the last one wins.", loser.Key, winner.At.Line)
		}
		if loser.Text == winner.Text {
			f.Severity = javaconf.Info
		}
		if i, told := fatal[loser.At]; told && f.Subject != (javaconf.Subject{}) {
			r.Findings[i].Subject = f.Subject
		} else if f.Subject != (javaconf.Subject{}) {
			r.find(f)
		}
	}
}

func shadowed(subject javaconf.Subject, key string, at, by javaconf.Place, why, fix string) javaconf.Finding {
	return javaconf.Finding{
		ID: findings.ShadowedKey, Severity: javaconf.Warning, Subject: subject, At: at, Data: javaconf.Data{"key": key, "by": by.String()},
		Why: fmt.Sprintf("%s is overridden by %v: %s.", key, by, why), Fix: fix,
	}
}
