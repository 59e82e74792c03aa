package frameworks

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A config is an application's configuration, as a framework is given it. Only the report changes.
type config struct {
	env  *spring.Environment
	keys *keyIndex
	stack
	// sources are the paths of the application's Java and Kotlin files.
	sources []string
	// code is what those files set up. It is empty, and not nil, if there are none.
	code *code
	// cpus is 0 if the number is unknown.
	cpus   int
	report *report
}

// values holds the value of each key of a table, by the key's field.
type values map[string]javaconf.Value

// bind returns the values of the block of that name. The default block gives the values that it leaves out.
func (c *config) bind(t *table, name string) values {
	blocks := []string{t.block(c.generation, name)}
	if name != defaultName {
		blocks = append(blocks, t.block(c.generation, defaultName))
	}
	return c.bindBlocks(t, t.subjectOf(name), blocks)
}

// bindBlocks gives each key its value from the first of the blocks that has a value for it.
func (c *config) bindBlocks(t *table, subject javaconf.Subject, blocks []string) values {
	bound := values{}
	for _, k := range t.keys {
		var candidates []*spring.Property
		for _, block := range blocks {
			if p := c.lookup(t, block, k); p != nil {
				candidates = append(candidates, p)
			}
		}
		v := c.valueOf(t, k, subject, candidates)
		v.Block = blocks[0]
		v.Key = blocks[0] + "." + k.name
		bound[k.field] = v
	}
	return bound
}

// lookup returns the property that sets a key in a block, or nil. The files beat an annotation.
func (c *config) lookup(t *table, block string, k key) *spring.Property {
	for _, name := range c.namesOf(t, k.name) {
		if found := c.env.Lookup(block+"."+name, !t.exactKeys); found != nil {
			return found[0]
		}
	}
	return c.code.properties[block+"."+k.name]
}

// bindBean returns the values of a bean's properties. A nil bean has the defaults.
func (c *config) bindBean(t *table, subject javaconf.Subject, b *spring.Bean) values {
	bound := values{}
	for _, k := range t.keys {
		var candidates []*spring.Property
		if p := b.Property(k.name); p != nil {
			candidates = append(candidates, &p.Property)
		}
		v := c.valueOf(t, k, subject, candidates)
		v.Key = k.name
		if b != nil {
			v.At = cmp.Or(v.At, b.At)
			v.Block = t.class + " " + b.ID
		}
		bound[k.field] = v
	}
	return bound
}

// valueOf returns the value of the first candidate that the framework does not pass over, or else the key's default.
// It reports the placeholders and the invalid values that it meets.
func (c *config) valueOf(t *table, k key, subject javaconf.Subject, candidates []*spring.Property) javaconf.Value {
	for _, p := range candidates {
		owner := cmp.Or(c.keys.subjects[p], subject)
		resolved := c.env.Resolve(p)
		for _, name := range resolved.Defaulted {
			c.report.assume("%s is not set, so the default at %v holds.", name, p.At)
		}
		v, valid := k.unit.parse(resolved.Text)
		if !valid && k.unit.isWhole && !t.exactKeys {
			v, valid = k.unit.parse(resolved.AsWholeNumber())
		}
		switch {
		case resolved.Missing != "":
			const fix = "Name a file that sets the placeholder, or the file that the build makes."
			c.report.add(unresolvedPlaceholder(owner, resolved, k.name, fix))
		case resolved.Text == "":
			continue
		case valid:
			v.Known = true
		default:
			c.report.add(invalidValue(t, k, owner, resolved))
			if t.skipsInvalid {
				continue
			}
		}
		v.Provenance = javaconf.Written
		v.At = resolved.At
		v.WrittenKey = p.Key
		v.Owner = owner
		if !v.Known || !slices.Contains(t.structuralFields, k.field) {
			c.report.noteWritten(v.Setting())
		}
		return v
	}
	return k.defaultValue()
}

// unresolvedPlaceholder returns the note whose sentence ends "so WHAT is unknown."
func unresolvedPlaceholder(subject javaconf.Subject, value spring.Resolved, what, fix string) javaconf.Finding {
	why := fmt.Sprintf("%s has no value in these files, so %s is unknown.", value.Missing, what)
	if value.SetAt != nil {
		var places []string
		for _, at := range value.SetAt {
			places = append(places, at.String())
		}
		why = fmt.Sprintf("%s depends on the deployment, so %s is unknown. See %s.",
			value.Missing, what, strings.Join(slices.Compact(places), ", "))
		fix = "Name the file of the deployment to check, after the folder."
	}
	return javaconf.Finding{
		ID:       findings.UnresolvedPlaceholder,
		Severity: javaconf.Info,
		Subject:  subject,
		At:       value.At,
		Data:     javaconf.Data{"name": value.Missing},
		Why:      why,
		Fix:      fix,
	}
}

// invalidValue returns the finding for a value that a key cannot take. The finding does not quote the value, which
// could have run on into a secret.
func invalidValue(t *table, k key, subject javaconf.Subject, value spring.Resolved) javaconf.Finding {
	rule := fmt.Sprintf("%s takes %s.", k.name, k.unit.expected)
	f := javaconf.WillNotStart(subject, value.At, rule, howToWrite(k.unit, value.Text))
	f.Data["key"] = k.name
	if t.exactKeys { // the framework reads the key when it needs the value, and not at the start
		f.Data[javaconf.FailsStart] = false
		f.Why = rule + " Each call that needs the key will fail."
		if t.skipsInvalid {
			f.Severity = javaconf.Warning
			f.Why = rule + " This value is passed over."
		}
	}
	return f
}

var trailingComment = regexp.MustCompile(`^\S+\s*(#|//)`)

// howToWrite returns the fix for a text that a unit cannot parse.
func howToWrite(u unit, text string) string {
	intended, isTime := parseDuration(text)
	switch {
	case isTime && u.millis > 0:
		return fmt.Sprintf("Write %.0f.", intended.N/u.millis)
	case trailingComment.MatchString(text):
		return "Put the comment on a line of its own: here the comment is part of the value."
	default:
		return "Write the value as " + u.expected + "."
	}
}
