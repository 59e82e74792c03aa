package frameworks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/base/spelling"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A Generation is a set of framework versions that go together. It decides some keys and defaults. Users choose
// it with --stack.
type Generation string

// The generations.
const (
	Netflix Generation = "netflix"
	Boot3   Generation = "boot3"
	XML     Generation = "xml"
)

// versions names the releases whose source the tables follow.
var versions = map[Generation]string{
	Netflix: "Boot 2.3, Spring Cloud 2.2.10, Hystrix 1.5.18",
	Boot3:   "Boot 3.3, OpenFeign 4, Resilience4j 2.2",
	XML:     "Spring without Boot, HttpClient 4.5",
}

// GenerationNames are the names that ParseGeneration takes.
var GenerationNames = []string{string(Netflix), string(Boot3), string(XML)}

// ParseGeneration returns the generation of that name, in any case.
func ParseGeneration(name string) (Generation, error) {
	generation := Generation(strings.ToLower(name))
	if _, known := versions[generation]; known {
		return generation, nil
	}
	return "", fmt.Errorf("there is no such stack; %s", spelling.Hint(name, GenerationNames))
}

// distinctivePrefixes begin the keys that only one generation has. The surest prefix is first.
var distinctivePrefixes = []struct {
	prefix     string
	generation Generation
}{
	{"spring.cloud.openfeign", Boot3},
	{"spring.threads", Boot3},
	{"hystrix", Netflix},
	{"ribbon", Netflix},
	{"zuul", Netflix},
	{"feign", Netflix},
}

// chooseGeneration returns the generation that the user gave, or else infers it from the files. It reports which.
func chooseGeneration(report *report, given Generation, files []*spring.File) Generation {
	if given != "" {
		report.assume("The stack is %s: %s.", given, versions[given])
		return given
	}
	inferred, reason := inferGeneration(files)
	report.assume("The stack is %s (%s), %s. If it is not, give --stack.", inferred, versions[inferred], reason)
	return inferred
}

// inferGeneration looks at every document, active or not. The reason is a clause for the report.
func inferGeneration(files []*spring.File) (generation Generation, reason string) {
	var all []*spring.Property
	for _, f := range files {
		all = append(all, f.Properties()...)
	}
	for _, d := range distinctivePrefixes {
		if hasPrefix(all, d.prefix) {
			return d.generation, "going by its " + d.prefix + " keys"
		}
	}
	isNamedRibbonKey := func(p *spring.Property) bool { return slices.Index(p.Words(), "ribbon") == 1 }
	hasBootKeys := hasPrefix(all, "spring") || hasPrefix(all, "server")
	switch {
	case slices.ContainsFunc(all, isNamedRibbonKey):
		return Netflix, "going by its ribbon keys"
	case slices.ContainsFunc(all, (*spring.Property).IsLegacyCondition):
		return Netflix, "going by its spring.profiles"
	case slices.ContainsFunc(files, (*spring.File).HasBeans) && !hasBootKeys:
		return XML, "going by its beans"
	default:
		return Boot3, "as no key says otherwise"
	}
}
