package frameworks

import (
	"slices"

	"github.com/pooltop/pooltop/internal/javaconf/build"
)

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

// presence returns whether the build has the library of a table.
func (s stack) presence(t *table) build.Presence {
	if t.library == nil {
		return build.Unknown
	}
	return s.build.Has(t.library.jars...)
}

// isOutdated reports whether a table is for Netflix's libraries, which the generation has dropped, and which the
// build does not bring back by itself.
func (s stack) isOutdated(t *table) bool {
	return t.netflixOnly && (s.generation == Boot2 || s.generation == Boot3) && s.presence(t) != build.Yes
}

// reads reports whether anything in the application may read a table's keys.
func (s stack) reads(t *table) bool { return !s.isOutdated(t) && s.presence(t) != build.No }

// namesOf returns the names under which the application's release reads one of a table's keys, the newest first.
func (s stack) namesOf(t *table, name string) []string {
	former, renamed := t.formerNames[name]
	if !renamed {
		return []string{name}
	}
	hasReached := func(release string) bool {
		v := build.ParseVersion(release)
		return t.renaming.version(s).AtLeast(v.Major, v.Minor)
	}
	names := []string{name, former}
	switch {
	case hasReached(t.renaming.until):
		return names[:1]
	case hasReached(t.renaming.since):
		return names
	default:
		return names[1:]
	}
}

// mayHaveNewerKeys reports whether the application may run on a later release than a table follows, which could have
// more keys. Netflix's libraries get no more releases.
func (s stack) mayHaveNewerKeys(t *table) bool {
	if slices.Contains(resilience4jModules, t) {
		return s.guessed && !s.build.Resilience4j.Known() || s.resilience4jVersion().AtLeast(2, 3)
	}
	return !t.netflixOnly && (s.guessed || s.bootVersion().AtLeast(3, 4))
}
