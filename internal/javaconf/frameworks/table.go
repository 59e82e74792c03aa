package frameworks

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/base/spelling"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A table lists the keys that a framework reads from one kind of block, or from one class of bean. A block is the
// keys under one prefix, such as hystrix.threadpool.orders.
type table struct {
	// subject is what a report calls a block. A Name of wildcard stands for the block's own name.
	subject javaconf.Subject
	// class is set, in place of the subject and the blocks, for the table of a bean.
	class string

	// source names the classes, and the releases, that the keys and the defaults follow.
	source string

	// blocks are the patterns of the prefixes, with a wildcard for a block's name.
	blocks []string
	// boot3Blocks, if there are any, replace blocks on Boot 3.
	boot3Blocks []string
	// library is what reads the keys. If the build lacks it, the keys are dead. It may be nil.
	library *library
	// netflixOnly is true if Spring Cloud dropped the keys in 2020.0, unless the build names the library itself.
	netflixOnly bool
	// wrongBlocks are prefixes under which people put these keys by mistake.
	wrongBlocks []string

	// exactKeys is true if the framework reads its keys itself, without Boot's relaxed binding.
	exactKeys bool
	// skipsInvalid is true if the framework passes over a value that it cannot parse.
	skipsInvalid bool

	keys []key
	// structuralFields are the fields that decide the shape of the chains, or from which another value is derived.
	// They take effect in an imported scenario without a line of their own.
	structuralFields []string
	// formerNames maps a key's name to the name that it had before the renaming.
	formerNames map[string]string
	renaming    renaming
	// firstBoot has the release of Boot that first reads a key, by the name of each key that older releases lack.
	firstBoot map[string]string
	// otherKeys are valid keys that say nothing about pools or timeouts.
	otherKeys []string
	// complete is true if keys and otherKeys are all the valid keys, so that any other key is a mistake.
	complete bool
	// commonMistakes maps what people write to the key that they mean.
	commonMistakes map[string]string
}

// A key is one setting of a block or a bean.
type key struct {
	// field is what this package calls the key. If a scenario has a matching setting, field is that setting's key.
	field string
	// name is what the framework calls the key.
	name string
	unit unit
	// defaultText is the default, as a file would give it. It is empty if there is no fixed default.
	defaultText string
}

const (
	// wildcard stands for the name of a block.
	wildcard = "*"
	// defaultName is the name of the block whose values the other blocks inherit.
	defaultName = "default"
	// unbounded is the defaultText of a key that has no limit by default.
	unbounded = "unbounded"
)

// withName returns a pattern with name in place of its wildcard.
func withName(pattern, name string) string { return strings.Replace(pattern, wildcard, name, 1) }

// blocksOn returns the patterns of the prefixes that a generation reads.
func (t *table) blocksOn(generation Generation) []string {
	if generation == Boot3 && t.boot3Blocks != nil {
		return t.boot3Blocks
	}
	return t.blocks
}

// block returns the prefix of the keys for a name.
func (t *table) block(generation Generation, name string) string {
	blocks := t.blocksOn(generation)
	last := blocks[len(blocks)-1]
	if name == defaultName && !strings.Contains(last, wildcard) {
		return last
	}
	return withName(blocks[0], name)
}

func (t *table) binding() spring.Binding {
	if t.exactKeys {
		return spring.Exact
	}
	return spring.Relaxed
}

func (t *table) subjectOf(name string) javaconf.Subject {
	return javaconf.Subject{Kind: t.subject.Kind, Name: withName(t.subject.Name, name)}
}

// partOf returns the part that the block of that name configures.
func (t *table) partOf(name string) javaconf.Part { return namedPart(t.subject.Kind, name) }

func (t *table) keyNames() []string {
	names := make([]string, len(t.keys))
	for i, k := range t.keys {
		names[i] = k.name
	}
	return names
}

func (t *table) keyOf(field string) (k key, found bool) {
	if i := slices.IndexFunc(t.keys, func(k key) bool { return k.field == field }); i >= 0 {
		return t.keys[i], true
	}
	return key{}, false
}

// hasKey reports whether name is one of the keys, apart from case and separators. It ignores otherKeys.
func (t *table) hasKey(name string) bool { return slices.ContainsFunc(t.keyNames(), sameAs(name)) }

// validSpelling returns the right spelling of a name that differs only in case and separators from a key, from one
// of otherKeys, or from a key inside one of otherKeys. It returns "" for any other name.
func (t *table) validSpelling(name string) string {
	if i := slices.IndexFunc(t.keyNames(), sameAs(name)); i >= 0 {
		return t.keys[i].name
	}
	for _, other := range t.otherKeys {
		if inside, found := cutPrefixWords(strings.Split(name, "."), other); found {
			return strings.Join(append([]string{other}, inside...), ".")
		}
	}
	return ""
}

// keyMistakenFor returns the key of which name is a common mistake, the last word, or the former name. It returns ""
// if there is no such key.
func (t *table) keyMistakenFor(name string) string {
	isName := sameAs(name)
	for wrong, right := range t.commonMistakes {
		if isName(wrong) {
			return right
		}
	}
	for _, k := range t.keys {
		spellings := []string{k.name, lastWord(k.name), "pool." + lastWord(k.name)}
		if former, renamed := t.formerNames[k.name]; renamed {
			spellings = append(spellings, former)
		}
		if slices.ContainsFunc(spellings, isName) {
			return k.name
		}
	}
	return ""
}

// keyMistypedAs returns the key that is a letter or two away from name, or "".
func (t *table) keyMistypedAs(name string) string {
	const mostEdits = 2
	typed := spring.Normalise(name)
	for _, k := range t.keys {
		right := spring.Normalise(k.name)
		if len(typed) > len(right)+mostEdits || len(right) > len(typed)+mostEdits {
			continue // spares the cost of comparing a long name
		}
		if _, edits := spelling.Nearest(typed, []string{right}); edits <= mostEdits {
			return k.name
		}
	}
	return ""
}

// A library is what has to be on the classpath for a table's keys to be read.
type library struct {
	// name is how a finding calls the library.
	name string
	// jars are alternatives, of which any will do.
	jars []build.Library
}

func needs(name string, jars ...build.Library) *library { return &library{name: name, jars: jars} }

// A renaming is the releases in which a table's formerNames gave way.
type renaming struct {
	// version returns the application's release of the framework.
	version func(stack) build.Version
	// since is the first release that reads the new names, and until is the first that no longer reads the former.
	since, until string
}
