package frameworks

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
)

// A table is the keys that a framework reads from one kind of block.
type table struct {
	// subject is what its blocks are called in a report. A * is the block's name.
	subject string
	// blocks are the prefixes of its keys, with a * for a name. onBoot3 replaces them
	// there, and removed means that Boot 3 has none.
	blocks, onBoot3 []string
	removed         bool
	// misplaced are prefixes under which people put these keys in vain.
	misplaced []string

	// exact is true if its keys get no relaxed binding.
	exact bool
	// lenient is true if it passes over a value that it cannot read.
	lenient bool

	keys []key
	// others are its valid keys that say nothing about pools. A closed table lists them all.
	others []string
	closed bool
	// mistakes maps what people write to the key that they mean.
	mistakes map[string]string
}

// A key is one setting of a block.
type key struct {
	// field is the name of the scenario's setting that matches it, if one does.
	field, name string
	unit        unit
	// fallback is its default, as it would be written. It is empty if that is not fixed.
	fallback string
}

const (
	defaultName = "default"
	unbounded   = "unbounded"
)

// tables has the more particular prefixes first.
var tables = []*table{
	hystrixCommand, hystrixPool, ribbon, feignClient, feignConnections, feignHystrix,
	timeLimiter, poolBulkhead, bulkhead, retry, circuitBreaker,
	bootExecutor, bootScheduler, virtualThreads, tomcat, hikari,
}

// formerly has the names that keys had up to Boot 2.4, and Resilience4j 1.
var formerly = map[string]string{"threads.max": "max-threads", "threads.min-spare": "min-spare-threads", "maxAttempts": "maxRetryAttempts"}

func (t *table) blocksOn(stack Generation) []string {
	if stack == Boot3 && (t.onBoot3 != nil || t.removed) {
		return t.onBoot3
	}
	return t.blocks
}

// block returns the prefix of the keys for a name.
func (t *table) block(stack Generation, name string) string {
	blocks := t.blocksOn(stack)
	if name == defaultName && !strings.Contains(blocks[len(blocks)-1], "*") {
		return blocks[len(blocks)-1]
	}
	return strings.Replace(blocks[0], "*", name, 1)
}

func (t *table) subjectOf(name string) javaconf.Subject {
	kind, pattern, _ := strings.Cut(t.subject, "/")
	return javaconf.Subject{Kind: kind, Name: strings.Replace(pattern, "*", name, 1)}
}

func (t *table) names() []string {
	names := make([]string, len(t.keys))
	for i, k := range t.keys {
		names[i] = k.name
	}
	return names
}

func (t *table) key(field string) (key, bool) {
	if i := slices.IndexFunc(t.keys, func(k key) bool { return k.field == field }); i >= 0 {
		return t.keys[i], true
	}
	return key{}, false
}
