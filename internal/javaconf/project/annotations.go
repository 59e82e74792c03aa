package project

import (
	"bytes"
	"os"
	"regexp"

	"github.com/pooltop/pooltop/internal/base/limits"
)

// annotations are what a module's code says of how the module starts.
type annotations struct {
	hasMain bool
	// propertySources are the names of the resources that @PropertySource adds.
	propertySources []string
}

// A line of a comment begins with / or *, so these match only code.
var (
	mainClass = regexp.MustCompile(`(?m)^[^/*"\n]*(@Spring(Boot|Cloud)Application\b|` +
		`\bSpringApplication(\.run|Builder)?\()`)
	propertySource = regexp.MustCompile(`(?m)^[^/*"\n]*@PropertySource\s*\([^)]*\)`)
	resourceName   = regexp.MustCompile(`"(?:classpath:)?([\w./-]+\.properties)"`)
)

// annotationsOf reads the sources of a folder's module, once.
func (s *survey) annotationsOf(folder string) *annotations {
	c := s.contentOf(folder)
	if c.annotations == nil {
		c.annotations = &annotations{}
		for _, file := range c.sources {
			c.annotations.read(s.shown(file))
		}
	}
	return c.annotations
}

func (a *annotations) read(path string) {
	if info, err := os.Stat(path); err != nil || info.Size() > int64(limits.ConfigBytes.Max) {
		return
	}
	code, _ := os.ReadFile(path) // the reader of pools in code reports a file that cannot be read
	mentions := func(word string) bool { return bytes.Contains(code, []byte(word)) }
	if !a.hasMain && (mentions("SpringApplication") || mentions("BootApplication") || mentions("CloudApplication")) {
		a.hasMain = mainClass.Match(code)
	}
	if mentions("@PropertySource") {
		for _, annotation := range propertySource.FindAll(code, -1) {
			for _, name := range resourceName.FindAllSubmatch(annotation, -1) {
				a.propertySources = append(a.propertySources, string(name[1]))
			}
		}
	}
}
