// Package build reads Maven's and Gradle's files, without running either, for the versions of an application's
// frameworks and the libraries on its classpath.
//
// Package project calls it. Its main type is Build, which package frameworks asks about versions and libraries.
package build

// A Build is what the build files say of one application. The zero Build knows nothing.
type Build struct {
	// File is the application's own build file, or "" if it has none.
	File string
	// Cloud is the release train of Spring Cloud.
	Boot, Cloud, Resilience4j Version

	// libraries are known to be on the classpath.
	libraries map[Library]bool
	// complete is true if nothing that the files do not show could bring another Library.
	complete bool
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
	for _, library := range libraries {
		if b.libraries[library] {
			return Yes
		}
	}
	if b.complete {
		return No
	}
	return Unknown
}
