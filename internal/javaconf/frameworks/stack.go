package frameworks

import (
	"cmp"
	"slices"

	"github.com/pooltop/pooltop/internal/javaconf/build"
)

// A stack is the frameworks that an application runs on.
type stack struct {
	generation Generation
	// build has the versions of the frameworks, and tells which libraries are on the classpath.
	build build.Build
	// guessed is true if neither the build, nor the user, nor any key tells the generation.
	guessed bool
}

// bootVersion returns the build's version of Boot, or else that of the generation.
func (s stack) bootVersion() build.Version {
	return cmp.Or(s.build.Boot, build.ParseVersion(releases[s.generation].boot))
}

// resilience4jVersion returns the build's version of Resilience4j, or else that of the generation.
func (s stack) resilience4jVersion() build.Version {
	return cmp.Or(s.build.Resilience4j, build.ParseVersion(releases[s.generation].resilience4j))
}

// loadingRules returns the version of Boot by whose rules the files are read. It is unknown where the keys should
// decide: many applications have kept Netflix's keys on a later Boot.
func (s stack) loadingRules() build.Version {
	if s.guessed || s.generation == XML || s.generation == Netflix && !s.build.HasNetflixCloud() {
		return build.Version{}
	}
	return s.bootVersion()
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

// isTooOldFor reports whether the build's Boot is from before one of a table's keys.
func (s stack) isTooOldFor(t *table, name string) bool {
	first := build.ParseVersion(t.firstBoot[name])
	return s.build.Boot.Before(first.Major, first.Minor)
}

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
