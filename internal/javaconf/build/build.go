// Package build reads Maven's and Gradle's files, without running either, for the versions of an application's
// frameworks and the libraries on its classpath.
//
// Package project calls Read, which returns a repository's modules. Each Module has a Build, the main type, which
// package frameworks asks about versions and libraries.
package build

import "slices"

// A Build is what the build files say of one application. The zero Build knows nothing.
type Build struct {
	// File is the application's own build file, or "" if it has none.
	File string
	// Cloud is the release train of Spring Cloud.
	Boot, Cloud, Resilience4j Version

	// libraries are known to be on the classpath.
	libraries map[Library]bool
	// frameworksKnown is true if nothing that the files do not show could bring a framework. allKnown is true if
	// nothing could bring one of the commonLibraries either.
	frameworksKnown, allKnown bool
}

// Presence is whether a library is on the classpath.
type Presence uint8

// The answers. Unknown means that a parent, a plugin or a dependency that is not in the repository might bring the
// library.
const (
	Unknown Presence = iota
	Yes
	No
)

// Has reports whether any of the libraries is on the application's classpath when it runs.
func (b Build) Has(libraries ...Library) Presence {
	isCommon := func(library Library) bool { return slices.Contains(commonLibraries, library) }
	switch {
	case slices.ContainsFunc(libraries, func(library Library) bool { return b.libraries[library] }):
		return Yes
	case b.allKnown, b.frameworksKnown && !slices.ContainsFunc(libraries, isCommon):
		return No
	default:
		return Unknown
	}
}

// HasOnlyKnownJars reports whether every jar from outside the repository is a public library, which holds none of
// the application's configuration.
func (b Build) HasOnlyKnownJars() bool { return b.frameworksKnown }

// HasNetflixCloud reports whether the build is known to be from before Spring Cloud 2020.0, which dropped Hystrix,
// Ribbon and Zuul, and needs Boot 2.4.
func (b Build) HasNetflixCloud() bool {
	return b.Cloud.Before(2020, 0) || !b.Cloud.Known() && b.Boot.Before(2, 4)
}
