package frameworks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/base/spelling"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A claim is a property that belongs to a table, however it is spelt.
type claim struct {
	*spring.Property
	table *table
	// pattern is the block that it is in, or should be in.
	pattern, name string
	// meant is the key that it is or was meant to be. It is empty if there is no telling.
	meant string
	// rest is what follows the block.
	rest string
}

func (c claim) subject() javaconf.Subject { return c.table.subjectOf(c.name) }

func (c claim) block() string { return strings.Replace(c.pattern, "*", c.name, 1) }

func (r *reading) claimAll() {
	for _, p := range r.env.Properties {
		words := p.Words()
		for _, t := range tables {
			if c, found := t.claim(p, words, r.Generation); found {
				r.claims = append(r.claims, c)
				break
			}
		}
	}
	// A variable has lost the case and the dashes of its name, so a file's spelling wins.
	spellings := map[string]string{}
	for i := range r.claims {
		c := &r.claims[i]
		if known := spellings[spring.Squash(c.subject().String())]; known != "" && (c.Variable || !c.table.exact) {
			c.name = known
		}
		spellings[spring.Squash(c.subject().String())], r.subjects[c.Property] = c.name, c.subject()
	}
}

func (t *table) claim(p *spring.Property, words []string, stack Generation) (claim, bool) {
	current := t.blocksOn(stack)
	for _, pattern := range slices.Concat(t.misplaced, t.blocks, t.onBoot3) {
		name, rest, found := t.split(p, words, pattern)
		if !found {
			continue
		}
		c := claim{Property: p, table: t, pattern: pattern, name: name, rest: rest, meant: t.spelt(rest)}
		if slices.Contains(t.misplaced, pattern) {
			if c.meant = t.misspelt(rest); c.meant == "" {
				continue
			}
		}
		if c.meant = cmp.Or(c.meant, t.misspelt(rest), t.mistyped(rest)); c.meant == "" && !t.closed && pattern[0] == '*' {
			continue
		}
		if len(current) > 0 && !slices.Contains(current, pattern) {
			c.pattern = t.block(stack, name)
		}
		return c, true
	}
	return claim{}, false
}

// split takes a key apart into the name of its block and the rest. A name is one word,
// unless only a longer one leaves a known key.
func (t *table) split(p *spring.Property, words []string, pattern string) (name, rest string, found bool) {
	before, after, named := strings.Cut(pattern, "*")
	words, found = consume(words, before)
	if rest = strings.Join(words, "."); !found || len(words) == 0 {
		return "", "", false
	} else if !named || after == "" && t.knows(rest) {
		return defaultName, rest, true
	}
	const mostWords = 8
	for n := 1; n < min(len(words), mostWords); n++ {
		tail, follows := consume(words[n:], after)
		if follows && (n == 1 || t.knows(strings.Join(tail, ".")) && !strings.EqualFold(words[0], defaultName)) {
			if name, rest = strings.Join(words[:n], "."), strings.Join(tail, "."); t.knows(rest) {
				break
			}
		}
	}
	if p.Variable {
		name = strings.ToLower(strings.ReplaceAll(name, ".", "-"))
	}
	return name, rest, name != ""
}

// consume takes a prefix off some words, wherever either has its separators.
func consume(words []string, prefix string) (rest []string, found bool) {
	for prefix = spring.Squash(prefix); prefix != ""; words = words[1:] {
		if len(words) == 0 {
			return nil, false
		}
		if prefix, found = strings.CutPrefix(prefix, spring.Squash(words[0])); !found {
			return nil, false
		}
	}
	return words, true
}

func (t *table) knows(rest string) bool { return slices.ContainsFunc(t.names(), sameAs(rest)) }

func sameAs(key string) func(string) bool {
	key = spring.Squash(key)
	return func(other string) bool { return spring.Squash(other) == key }
}

// spelt returns the key that rest is, but for case and separators, or lies inside.
func (t *table) spelt(rest string) string {
	if i := slices.IndexFunc(t.names(), sameAs(rest)); i >= 0 {
		return t.keys[i].name
	}
	for _, other := range t.others {
		if inside, found := consume(strings.Split(rest, "."), other); found {
			return strings.Join(append([]string{other}, inside...), ".")
		}
	}
	return ""
}

// misspelt returns the key that rest is a known mistake for, or the end of.
func (t *table) misspelt(rest string) string {
	same := sameAs(rest)
	for wrong, right := range t.mistakes {
		if same(wrong) {
			return right
		}
	}
	for _, k := range t.keys {
		if same(k.name) || same(lastWord(k.name)) || same("pool."+lastWord(k.name)) || formerly[k.name] != "" && same(formerly[k.name]) {
			return k.name
		}
	}
	return ""
}

// mistyped returns the key that rest is a letter or two from.
func (t *table) mistyped(rest string) string {
	const mostEdits = 2
	for _, k := range t.keys {
		if a, b := spring.Squash(rest), spring.Squash(k.name); max(len(a)-len(b), len(b)-len(a)) <= mostEdits {
			if _, edits := spelling.Nearest(a, []string{b}); edits <= mostEdits {
				return k.name
			}
		}
	}
	return ""
}

// namesIn returns those of a table's blocks, in the order of the files. With patterns,
// it returns only those of blocks that have one of them.
func (r *reading) namesIn(t *table, patterns ...string) (names []string) {
	seen := map[string]bool{}
	for _, c := range r.claims {
		if c.table == t && !seen[c.name] && len(t.blocksOn(r.Generation)) > 0 && (patterns == nil || slices.Contains(patterns, c.pattern)) {
			names, seen[c.name] = append(names, c.name), true
		}
	}
	return names
}

func (r *reading) uses(tables ...*table) bool {
	return slices.ContainsFunc(tables, func(t *table) bool { return r.namesIn(t) != nil })
}

// defaultFirst returns the default name, and then the others among names.
func defaultFirst(names ...[]string) []string {
	all := []string{defaultName}
	for _, name := range slices.Concat(names...) {
		if !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	return all
}
