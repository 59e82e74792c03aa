package spring

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
)

// An Environment is the properties and beans that some files put in force.
type Environment struct {
	Profiles Profiles
	// Properties has the lowest precedence first.
	Properties []*Property
	Beans      []*Bean
	// Overrides are the overrides that are unlikely to be meant: within one document, or between a YAML file and the
	// .properties file of the same name.
	Overrides []Override
	// Findings are the ways in which Spring would misread the files that apply.
	Findings    []javaconf.Finding
	Assumptions []string

	// activeProfiles are the names in Profiles or, if there are none, the default profiles. It is nil until the
	// profiles have been chosen.
	activeProfiles []string
	// locationsReplaced is true if spring.config.location names some of the project's files, in place of Boot's own.
	locationsReplaced bool
	// files are those that were read, whether or not any of their documents applies.
	files []*File
	// documents are those in force, with the lowest precedence first.
	documents []*document
	// byKey holds the properties by their normalised keys, with the highest precedence last.
	byKey map[string][]*Property
	// elsewhere holds the project's VariablesElsewhere in the same way.
	elsewhere map[string][]*Property
	beansByID map[string]*Bean
}

// An Override is a pair of properties with one key, of which Spring uses the Winner.
type Override struct{ Loser, Winner *Property }

// Lookup returns the properties that match key, with the winner first.
func (e *Environment) Lookup(key string, binding Binding) []*Property {
	var found []*Property
	for _, p := range slices.Backward(e.byKey[Normalise(key)]) {
		if p.Matches(key, binding) {
			found = append(found, p)
		}
	}
	return found
}

// Text returns the value of a key, with its placeholders filled. It returns "" if the files do not tell the value.
func (e *Environment) Text(key string) string {
	if found := e.Lookup(key, Relaxed); found != nil {
		if resolved := e.Resolve(found[0]); resolved.Missing == "" {
			return resolved.Text
		}
	}
	return ""
}

// is reports whether a key has a value, in any case.
func (e *Environment) is(key, value string) bool { return strings.EqualFold(e.Text(key), value) }

func (e *Environment) assume(format string, args ...any) {
	e.Assumptions = append(e.Assumptions, fmt.Sprintf(format, args...))
}

// addDocument puts a document in force, above all the others.
func (e *Environment) addDocument(d *document) {
	f := d.file
	conditional := d.profileConditions(false) != nil || d.items(platformKey) != nil
	e.documents = append(e.documents, d)
	for _, p := range d.properties {
		key := Normalise(p.Key)
		if earlier := e.byKey[key]; earlier != nil {
			loser := earlier[len(earlier)-1]
			sameFile := loser.At.File == p.At.File
			sameDocument := sameFile && loser != p && loser.At.Line >= d.properties[0].At.Line &&
				loser.At.Line <= p.At.Line && (f.format != envFormat || formatOf(f.Path) == envFormat)
			beatsYAML := !sameFile && stem(loser.At.File) == stem(f.Path) && f.format == propertiesFormat
			if sameDocument && loser.Key == p.Key || beatsYAML && !conditional && loser.Text != p.Text {
				e.Overrides = append(e.Overrides, Override{Loser: loser, Winner: p})
			}
		}
		e.Properties = append(e.Properties, p)
		e.byKey[key] = append(e.byKey[key], p)
	}
}

// stem returns a path without its extension.
func stem(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }
