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
		if fillsPlaceholder[m.Property] || cfg.code.reads(m.Property) {
			continue
		}
		if (m.table == hikari || m.table == druid) && usesOtherPool(cfg.env) { // whose keys no table has
			continue
		}
		mayBeValid := !m.table.complete && !m.table.hasKey(m.intendedKey)
		switch {
		case m.KeyHasBOM:
			cfg.report.add(ignoredKey(m,
				"the file's byte-order mark has become part of the key",
				"Save the file with no byte-order mark."))
		case !cfg.reads(m.table):
			reportDeadKey(cfg, m)
		case cfg.isTooOldFor(m.table, m.intendedKey):
			if !m.Shared && cfg.keys.isRead(m) {
				fix := "Remove the key, or move to Boot " + m.table.firstBoot[m.intendedKey] + " or later."
				cfg.report.add(keyOfOtherRelease(cfg, m, fix))
			}
		case !cfg.keys.isRead(m) && !mayBeValid && !mayBeNewerKey(cfg, m):
			cfg.report.add(misspeltKey(cfg.keys, m))
		}
	}
}

// reportDeadKey reports a key whose library the application lacks. A key in a file that several applications share may
// be meant for another of them, unless the whole generation lacks the library.
func reportDeadKey(cfg *config, m match) {
	t := m.table
	switch {
	case cfg.isOutdated(t) && generationOf(cfg.build) == "":
		reason := fmt.Sprintf("the stack %s has no Hystrix, Ribbon or Zuul", cfg.generation)
		cfg.report.add(ignoredKey(m, reason, "Remove the key, or give --stack netflix."))
	case cfg.isOutdated(t):
		const reason = "Spring Cloud has had no Hystrix, Ribbon or Zuul since 2020.0, which goes with Boot 2.4"
		cfg.report.add(ignoredKey(m, reason, successorOf(cfg.generation, m)))
	case !m.Shared && !m.IsEnvVar && t.hasKey(m.intendedKey) && cfg.keys.isRead(m):
		reason := t.library.name + " is not in the build"
		cfg.report.add(ignoredKey(m, reason, "Remove the key, or add the library."))
	}
}

// successorOf returns the fix for a key of Netflix's libraries in a generation that lacks them.
func successorOf(generation Generation, m match) string {
	switch {
	case m.table == ribbon && feignClient.hasKey(m.intendedKey):
		return "Use " + feignClient.block(generation, m.blockName) + "." + feignClient.validSpelling(m.intendedKey)
	case m.table == feignHystrix && generation == Boot2:
		return "Use feign.circuitbreaker.enabled, or remove the key."
	case m.table == feignHystrix:
		return "Use spring.cloud.openfeign.circuitbreaker.enabled, or remove the key."
	default:
		return "Remove the key."
	}
}

// mayBeNewerKey reports whether a key that is like none of its table's could be a later release's.
func mayBeNewerKey(cfg *config, m match) bool {
	_, isMisplaced := misplacedKey(cfg.keys, m)
	return m.intendedKey == "" && !isMisplaced && cfg.mayHaveNewerKeys(m.table)
}

// misspeltKey returns the finding for a key that is not read as it is spelt. Its fix has the right spelling.
func misspeltKey(keys *keyIndex, m match) javaconf.Finding {
	t := m.table
	right := m.block() + "." + keys.namesOf(t, m.intendedKey)[0]
	if m.intendedKey == "" {
		right = nearestKey(keys, m)
	}
	isRest := sameAs(m.rest)
	why := "no such key exists"
	switch {
	case sameAs(right)(m.Key) && t.exactKeys:
		why = "this framework takes only its own spelling"
	case t.formerNames[m.intendedKey] != "" && !isRest(keys.namesOf(t, m.intendedKey)[0]) &&
		(isRest(t.formerNames[m.intendedKey]) || isRest(m.intendedKey)):
		why = "the key has another name in release " + t.renaming.version(keys.stack).Text
	case isRest(m.intendedKey) && t.boot3Blocks != nil:
		why = fmt.Sprintf("the key has another name on the stack %s", keys.generation)
	}
	if m.IsEnvVar {
		right = spring.EnvVarName(right, t.binding())
	}
	return ignoredKey(m, why, "Use "+right)
}

// nearestKey guesses the whole key that was meant, for a key that its table does not recognise.
func nearestKey(keys *keyIndex, m match) string {
	if right, found := misplacedKey(keys, m); found {
		return right
	}
	name, _ := spelling.Nearest(m.rest, slices.Concat(m.table.keyNames(), m.table.otherKeys))
	return m.block() + "." + name
}

// misplacedKey returns the whole key that was meant, for a key that is in the wrong block or lacks some of its words.
func misplacedKey(keys *keyIndex, m match) (right string, found bool) {
	for _, rest := range []string{m.rest, lastWord(m.rest)} {
		if name := m.table.keyMistakenFor(rest); name != "" {
			return m.block() + "." + name, true
		}
		for _, t := range keys.tables {
			name := t.keyMistakenFor(rest)
			if name != "" && ofOneFramework(t, m.table) {
				return t.block(keys.generation, m.blockName) + "." + name, true
			}
		}
	}
	return "", false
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

// reportKeysOfOtherRelease reports some keys that the application's release of Boot does not read.
func reportKeysOfOtherRelease(cfg *config, keys []match, fix func(match) string) {
	fillsPlaceholder := cfg.env.Referenced()
	for _, m := range keys {
		if m.table.hasKey(m.rest) && !fillsPlaceholder[m.Property] && !cfg.code.reads(m.Property) {
			cfg.report.add(keyOfOtherRelease(cfg, m, fix(m)))
		}
	}
}

func keyOfOtherRelease(cfg *config, m match, fix string) javaconf.Finding {
	return ignoredKey(m, "Boot "+cfg.build.Boot.Text+" has no such key", fix)
}
