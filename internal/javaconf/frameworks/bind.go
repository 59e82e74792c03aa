package frameworks

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// values are those of a block, by field.
type values map[string]javaconf.Value

// bind reads a name's block, and then the default one for what that leaves out.
func (r *reading) bind(t *table, name string) values {
	blocks := []string{t.block(r.Generation, name)}
	if name != defaultName {
		blocks = append(blocks, t.block(r.Generation, defaultName))
	}
	return r.bindBlocks(t, t.subjectOf(name), blocks)
}

// bindBlocks gives each key its value from the first block that has one.
func (r *reading) bindBlocks(t *table, subject javaconf.Subject, blocks []string) values {
	bound := values{}
	for _, k := range t.keys {
		var candidates []*spring.Property
		for _, block := range blocks {
			found := r.env.Lookup(block+"."+k.name, !t.exact)
			if old := formerly[k.name]; found == nil && old != "" && r.Generation != Boot3 {
				found = r.env.Lookup(block+"."+old, !t.exact)
			}
			candidates = append(candidates, found[:min(len(found), 1)]...)
		}
		v := r.valueOf(t, k, subject, candidates)
		v.Block, v.Key = blocks[0], blocks[0]+"."+k.name
		bound[k.field] = v
	}
	return bound
}

// bindBean is bind for the properties of a bean, which may be nil.
func (r *reading) bindBean(t *table, subject javaconf.Subject, b *spring.Bean) values {
	bound := values{}
	for _, k := range t.keys {
		var candidates []*spring.Property
		if s := b.Setting(k.name); s != nil {
			candidates = append(candidates, &s.Property)
		}
		v := r.valueOf(t, k, subject, candidates)
		if v.Key = k.name; b != nil {
			v.At, v.Block = cmp.Or(v.At, b.At), t.subject+" "+b.ID
		}
		bound[k.field] = v
	}
	return bound
}

func (r *reading) valueOf(t *table, k key, subject javaconf.Subject, candidates []*spring.Property) javaconf.Value {
	for _, p := range candidates {
		resolved, subject := r.env.Resolve(p), cmp.Or(r.subjects[p], subject)
		for _, name := range resolved.Unset {
			r.assume("%s is not set, so the default at %v holds.", name, p.At)
		}
		v, valid := k.unit.parse(resolved.Text)
		switch {
		case resolved.Missing != "":
			r.unresolved(subject, resolved, k.name, "Name a file that sets it, or the one that the build makes.")
		case resolved.Text == "":
			continue
		case valid:
			v.Known = true
		default:
			if r.find(invalid(t, k, subject, resolved)); t.lenient {
				continue
			}
		}
		v.Source, v.At, v.Spelt, v.Owner = javaconf.Written, resolved.At, p.Key, subject
		r.noteBound(k, v)
		return v
	}
	return k.byDefault()
}

func (k key) byDefault() javaconf.Value {
	v, _ := k.unit.parse(k.fallback)
	switch k.fallback {
	case "":
		return javaconf.Value{}
	case unbounded:
		v.N = javaconf.Unbounded
	}
	v.Known, v.Source = true, javaconf.Default
	return v
}

// byDefault is the value of a setting that has no key.
func byDefault(n float64) javaconf.Value {
	return javaconf.Value{N: n, Known: true, Source: javaconf.Default}
}

func word(w string, source javaconf.Source) javaconf.Value {
	return javaconf.Value{Word: w, Known: true, Source: source}
}

func (r *reading) unresolved(subject javaconf.Subject, value spring.Resolved, what, fix string) {
	r.find(javaconf.Finding{
		ID: findings.UnresolvedPlaceholder, Severity: javaconf.Info, Subject: subject, At: value.At, Data: javaconf.Data{"name": value.Missing},
		Why: fmt.Sprintf("%s has no value in these files, so %s is unknown.", value.Missing, what), Fix: fix,
	})
}

var trailingComment = regexp.MustCompile(`^\S+\s*(#|//)`)

// invalid does not quote the value, which could have run on into a secret.
func invalid(t *table, k key, subject javaconf.Subject, value spring.Resolved) javaconf.Finding {
	f := javaconf.WillNotStart(subject, value.At, fmt.Sprintf("%s takes %s.", k.name, k.unit.expected), "Write it so.")
	if meant, isTime := parseDuration(value.Text); isTime && k.unit.millis > 0 {
		f.Fix = fmt.Sprintf("Write %.0f.", meant.N/k.unit.millis)
	} else if trailingComment.MatchString(value.Text) {
		f.Fix = "Put the comment on a line of its own: here it is part of the value."
	}
	if f.Data["key"] = k.name; t.exact {
		outcome := "Each call that needs it will fail."
		if t.lenient {
			f.Severity, outcome = javaconf.Warning, "This value is passed over."
		}
		f.Data["fails_start"], f.Why = false, fmt.Sprintf("%s takes %s. %s", k.name, k.unit.expected, outcome)
	}
	return f
}

// needs notes whether some written values have any effect here. One that has none
// anywhere is a finding.
func (r *reading) needs(hasEffect bool, severity javaconf.Severity, why, fix string, written ...javaconf.Value) {
	for _, v := range written {
		if r.working[v.At] = r.working[v.At] || hasEffect; v.IsWritten() && !hasEffect {
			r.idle = append(r.idle, javaconf.Finding{
				ID: findings.IneffectiveKey, Severity: severity, Subject: v.Owner, At: v.At, Data: javaconf.Data{"key": v.Spelt},
				Why: fmt.Sprintf("%s has no effect %s.", v.Spelt, why), Fix: fix,
			})
		}
	}
}

// adjusted tells of a written value that the framework replaces, and returns what it becomes.
func (r *reading) adjusted(subject javaconf.Subject, v javaconf.Value, to float64, severity javaconf.Severity, why, fix string) javaconf.Value {
	if v.IsWritten() {
		r.find(javaconf.Finding{
			ID: findings.ValueAdjusted, Severity: severity, Subject: subject, At: v.At, Data: javaconf.Data{"configured": v.JSON(), "effective": to},
			Why: fmt.Sprintf("%s is %v, %s, so it becomes %.0f.", lastWord(v.Key), v, why, to), Fix: fix,
		})
	}
	return v.Becomes(to)
}

func lastWord(key string) string { return key[strings.LastIndex(key, ".")+1:] }

// orNoLimit is for a time of which 0 or less means for ever.
func orNoLimit(v javaconf.Value) javaconf.Value {
	if v.Known && v.N <= 0 {
		v.N = javaconf.Unbounded
	}
	return v
}

// orNone is for a queue of which less than 0 means none.
func orNone(v javaconf.Value) javaconf.Value {
	v.N = max(v.N, 0)
	return v
}
