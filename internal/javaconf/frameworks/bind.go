package frameworks

import (
	"cmp"
	"slices"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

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
	if c.isTooOldFor(t, k.name) {
		return nil
	}
	for _, name := range c.namesOf(t, k.name) {
		if found := c.env.Lookup(block+"."+name, t.binding()); found != nil {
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
		v, valid := k.unit.convert(resolved)
		if t.exactKeys { // the framework parses the text itself
			v, valid = k.unit.parse(resolved.Text)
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
