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

// checkUnreadKeys reports the keys that were meant for a framework which will never see them.
func checkUnreadKeys(cfg *config) {
	fillsPlaceholder := cfg.env.Referenced()
	for _, m := range cfg.keys.matches {
		if fillsPlaceholder[m.Property] {
			continue
		}
		mayBeValid := !m.table.complete && !m.table.hasKey(m.intendedKey)
		switch {
		case m.KeyHasBOM:
			cfg.report.add(ignoredKey(m,
				"the file's byte-order mark has become part of it",
				"Save the file with no byte-order mark."))
		case !m.table.existsOn(cfg.generation):
			cfg.report.add(ignoredKey(m,
				"the Spring Cloud of Boot 3 has no Hystrix or Ribbon",
				"Remove it, or give --stack netflix."))
		case !cfg.keys.isRead(m) && !mayBeValid:
			cfg.report.add(misspeltKey(cfg.keys, m))
		}
	}
}

// misspeltKey returns the finding for a key that is not read as it is spelt. Its fix has the right spelling.
func misspeltKey(keys *keyIndex, m match) javaconf.Finding {
	t := m.table
	right := m.block() + "." + m.intendedKey
	if m.intendedKey == "" {
		right = nearestKey(keys, m)
	}
	isRest := sameAs(m.rest)
	why := "no such key exists"
	switch {
	case sameAs(right)(m.Key) && t.exactKeys:
		why = "this framework takes only its own spelling"
	case isRest(t.formerNames[m.intendedKey]) || isRest(m.intendedKey) && t.boot3Blocks != nil:
		why = fmt.Sprintf("it has another name on the stack %s", keys.generation)
	}
	if m.IsEnvVar {
		right = spring.EnvVarName(right, !t.exactKeys)
	}
	return ignoredKey(m, why, "Use "+right)
}

// nearestKey guesses the whole key that was meant, for a key that is in the wrong block or lacks some of its words.
func nearestKey(keys *keyIndex, m match) string {
	for _, rest := range []string{m.rest, lastWord(m.rest)} {
		if name := m.table.keyMistakenFor(rest); name != "" {
			return m.block() + "." + name
		}
		for _, t := range keys.tables {
			name := t.keyMistakenFor(rest)
			if name != "" && ofOneFramework(t, m.table) {
				return t.block(keys.generation, m.blockName) + "." + name
			}
		}
	}
	name, _ := spelling.Nearest(m.rest, slices.Concat(m.table.keyNames(), m.table.otherKeys))
	return m.block() + "." + name
}

// ofOneFramework goes by the first word of the tables' keys. Many unrelated libraries share the word spring.
func ofOneFramework(a, b *table) bool {
	firstOfA, _, _ := strings.Cut(a.blocks[0], ".")
	firstOfB, _, _ := strings.Cut(b.blocks[0], ".")
	return firstOfA == firstOfB && firstOfA != "spring"
}

// ignoredKey returns the finding whose sentence is "Nothing reads KEY: REASON."
func ignoredKey(m match, reason, fix string) javaconf.Finding {
	return javaconf.Finding{
		ID:       findings.IgnoredKey,
		Severity: javaconf.Warning,
		Subject:  m.subject(),
		At:       m.At,
		Data:     javaconf.Data{"key": m.Key},
		Why:      fmt.Sprintf("Nothing reads %s: %s.", m.Key, reason),
		Fix:      fix,
	}
}

// noteKeysInNoTable records the written keys that are about pools and guards, but that no table binds: the otherKeys
// of a complete table, and the rest of Resilience4j's keys. The other keys of a table that is not complete are about
// such things as passwords.
func noteKeysInNoTable(cfg *config) {
	inTable := map[*spring.Property]bool{}
	for _, m := range cfg.keys.matches {
		inTable[m.Property] = m.table.hasKey(m.intendedKey)
		if m.table.complete && !inTable[m.Property] && cfg.keys.isRead(m) {
			cfg.report.noteWritten(javaconf.Setting{Key: m.Key, At: m.At})
		}
	}
	for _, p := range cfg.env.Properties {
		_, isResilience4j := cutPrefixWords(p.Words(), "resilience4j")
		if isResilience4j && !inTable[p] {
			cfg.report.noteWritten(javaconf.Setting{Key: p.Key, At: p.At})
		}
	}
}
