package frameworks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A match is a property that was meant for a table, whether or not the framework will find it.
type match struct {
	*spring.Property
	table *table
	// pattern is that of the block which the property is in, or should be in. blockName fills its wildcard.
	pattern, blockName string
	// rest is the part of the property's key after the block.
	rest string
	// intendedKey is the key that rest is, or was meant to be. It is empty if there is no telling.
	intendedKey string
}

func (m match) subject() javaconf.Subject { return m.table.subjectOf(m.blockName) }

func (m match) block() string { return withName(m.pattern, m.blockName) }

// A blockID tells one block from every other.
type blockID struct {
	table         *table
	pattern, name string
}

// A keyIndex says which table each of an application's properties was meant for. It does not change once it is made.
type keyIndex struct {
	stack
	tables []*table
	// matches is in the order of the properties.
	matches  []match
	byTable  map[*table][]match
	subjects map[*spring.Property]javaconf.Subject
	blocks   map[blockID]bool
}

// newKeyIndex gives each property to the first table that matches it, if any table does.
func newKeyIndex(properties []*spring.Property, tables []*table, s stack) *keyIndex {
	index := &keyIndex{
		stack:    s,
		tables:   tables,
		blocks:   map[blockID]bool{},
		byTable:  map[*table][]match{},
		subjects: map[*spring.Property]javaconf.Subject{},
	}
	blockNames := map[string]string{} // by normalised subject
	for _, p := range properties {
		m, found := firstMatch(tables, p, s.generation)
		isBareHeading := found && p.Text == "" && !p.Opaque && !m.table.hasKey(m.rest)
		if !found || isBareHeading {
			continue
		}
		// One block keeps one name. A variable has lost the case and the dashes of the name, so a file's spelling wins.
		normalised := spring.Normalise(m.subject().String())
		if earlier := blockNames[normalised]; earlier != "" && (m.IsEnvVar || !m.table.exactKeys) {
			m.blockName = earlier
		}
		blockNames[normalised] = m.blockName
		index.matches = append(index.matches, m)
		index.byTable[m.table] = append(index.byTable[m.table], m)
		index.blocks[blockID{m.table, m.pattern, m.blockName}] = true
		index.subjects[p] = m.subject()
	}
	return index
}

// matchesOf returns the properties that were meant for a table, or nil if nothing reads the table.
func (x *keyIndex) matchesOf(t *table) []match {
	if !x.reads(t) {
		return nil
	}
	return x.byTable[t]
}

// blockNames returns the names of a table's blocks, in the order of the files. Given some patterns, it returns only
// the names of blocks with those patterns. A table that nothing reads has no blocks.
func (x *keyIndex) blockNames(t *table, patterns ...string) []string {
	var names []string
	seen := map[string]bool{}
	for _, m := range x.matchesOf(t) {
		if !seen[m.blockName] && (patterns == nil || slices.Contains(patterns, m.pattern)) {
			seen[m.blockName] = true
			names = append(names, m.blockName)
		}
	}
	return names
}

// hasBlock reports whether the application has a block of a table, with that pattern and that name.
func (x *keyIndex) hasBlock(t *table, pattern, name string) bool {
	return x.reads(t) && x.blocks[blockID{t, pattern, name}]
}

// uses reports whether the application has a block of any of the tables.
func (x *keyIndex) uses(tables ...*table) bool {
	return slices.ContainsFunc(tables, func(t *table) bool { return x.matchesOf(t) != nil })
}

// isRead reports whether the framework finds a property that was meant for it.
func (x *keyIndex) isRead(m match) bool {
	t := m.table
	isFoundAs := func(name string) bool { return name != "" && m.Matches(m.block()+"."+name, t.binding()) }
	isOtherKey := m.intendedKey != "" && !t.hasKey(m.intendedKey)
	return isOtherKey && !t.exactKeys || slices.ContainsFunc(x.namesOf(t, m.intendedKey), isFoundAs)
}

func (x *keyIndex) countSubjects() int {
	distinct := map[javaconf.Subject]bool{}
	for _, subject := range x.subjects {
		distinct[subject] = true
	}
	return len(distinct)
}

func firstMatch(tables []*table, p *spring.Property, generation Generation) (m match, found bool) {
	words := p.Words()
	for _, t := range tables {
		for _, pattern := range slices.Concat(t.wrongBlocks, t.blocks, t.boot3Blocks) {
			if m, found := matchPattern(t, pattern, p, words); found {
				return inRightBlock(m, generation), true
			}
		}
	}
	return match{}, false
}

// matchPattern matches a property, whose key has those words, against one of a table's patterns.
func matchPattern(t *table, pattern string, p *spring.Property, words []string) (m match, found bool) {
	blockName, rest, found := splitKey(t, pattern, words)
	if !found {
		return match{}, false
	}
	if p.IsEnvVar {
		blockName = strings.ToLower(strings.ReplaceAll(blockName, ".", "-"))
	}
	m = match{Property: p, table: t, pattern: pattern, blockName: blockName, rest: rest}
	if slices.Contains(t.wrongBlocks, pattern) { // which may well hold another library's keys
		m.intendedKey = t.keyMistakenFor(rest)
		return m, m.intendedKey != ""
	}
	m.intendedKey = cmp.Or(t.validSpelling(rest), t.keyMistakenFor(rest), t.keyMistypedAs(rest))
	// A pattern that begins with a name is too weak to take a key that is not recognised.
	return m, m.intendedKey != "" || t.complete || !strings.HasPrefix(pattern, wildcard)
}

// inRightBlock returns m with the block that the generation reads, if the property is in some other block.
func inRightBlock(m match, generation Generation) match {
	if !slices.Contains(m.table.blocksOn(generation), m.pattern) {
		m.pattern = m.table.block(generation, m.blockName)
	}
	return m
}

// splitKey takes a key's words apart into the name of a block with that pattern, and the rest. A name is one word,
// unless only a longer name leaves one of the table's keys as the rest.
func splitKey(t *table, pattern string, words []string) (blockName, rest string, found bool) {
	beforeName, afterName, hasName := strings.Cut(pattern, wildcard)
	words, found = cutPrefixWords(words, beforeName)
	if !found || len(words) == 0 {
		return "", "", false
	}
	rest = strings.Join(words, ".")
	nameIsLeftOut := afterName == "" && t.hasKey(rest)
	if !hasName || nameIsLeftOut {
		return defaultName, rest, true
	}
	const mostWords = 8
	for length := 1; length < min(len(words), mostWords); length++ {
		tailWords, fits := cutPrefixWords(words[length:], afterName)
		if !fits {
			continue
		}
		name := strings.Join(words[:length], ".")
		tail := strings.Join(tailWords, ".")
		if t.hasKey(tail) && (length == 1 || !strings.EqualFold(words[0], defaultName)) {
			return name, tail, true
		}
		if length == 1 {
			blockName = name
			rest = tail
		}
	}
	return blockName, rest, blockName != ""
}
