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
	// byKey holds the properties by their normalised keys, with the highest precedence last.
	byKey     map[string][]*Property
	beansByID map[string]*Bean
}

// An Override is a pair of properties with one key, of which Spring uses the Winner.
type Override struct{ Loser, Winner *Property }

// NewEnvironment combines files by Spring's precedence. Of two files that Spring does not rank, the later file wins.
// If any profiles are given, they replace the active profiles that the files choose.
func NewEnvironment(files []*File, profiles []string) *Environment {
	e := &Environment{}
	e.loadProperties(files) // only those that need no profile, which choose the profiles
	e.activateProfiles(files, profiles)
	e.noteInactiveFiles(files)
	e.loadProperties(files)
	e.addBeans(files)
	e.noteUnreadImports(files)
	return e
}

// Lookup returns the properties that match key, with the winner first.
func (e *Environment) Lookup(key string, relaxed bool) []*Property {
	var found []*Property
	for _, p := range slices.Backward(e.byKey[Normalise(key)]) {
		if p.Matches(key, relaxed) {
			found = append(found, p)
		}
	}
	return found
}

func (e *Environment) assume(format string, args ...any) {
	e.Assumptions = append(e.Assumptions, fmt.Sprintf(format, args...))
}

// isActive reports whether a file is for every profile, or for an active profile.
func (e *Environment) isActive(f *File) bool {
	return f.profile() == "" || slices.Contains(e.activeProfiles, f.profile())
}

func (e *Environment) noteInactiveFiles(files []*File) {
	var inactive []string
	for _, f := range files {
		if !e.isActive(f) {
			inactive = append(inactive, f.Path)
		}
	}
	if inactive != nil {
		e.assume("These are for profiles that are not active (see --profile): %s.", strings.Join(inactive, ", "))
	}
}

// noteUnreadImports says where Spring would find settings that are not in these files.
func (e *Environment) noteUnreadImports(files []*File) {
	for _, f := range files {
		for _, at := range f.imports {
			e.assume("The import at %v is not followed: name that file too.", at)
		}
	}
	for _, key := range []string{"spring.config.import", "spring.application.json"} {
		for _, p := range e.Lookup(key, true) {
			e.assume("What %s brings in, at %v, is not read.", p.Key, p.At)
		}
	}
}

// loadProperties replaces the properties with those of every document that needs no profile, or an active profile.
func (e *Environment) loadProperties(files []*File) {
	e.Properties = nil
	e.Overrides = nil
	e.Findings = nil
	e.byKey = map[string][]*Property{}
	holds := func(condition *Property) bool {
		return e.activeProfiles != nil && profilesMatch(condition.Text, e.activeProfiles)
	}
	for _, f := range e.byPrecedence(files) {
		if !e.isActive(f) {
			continue
		}
		e.Findings = append(e.Findings, f.findings...)
		for _, document := range f.documents {
			conditions := profileConditions(document)
			if conditions == nil || slices.ContainsFunc(conditions, holds) {
				e.addDocument(f, document, conditions != nil)
			}
		}
	}
}

// addDocument adds the properties of one of a file's documents, which is conditional if it needs a profile.
func (e *Environment) addDocument(f *File, document []*Property, conditional bool) {
	for _, p := range document {
		key := Normalise(p.Key)
		if earlier := e.byKey[key]; earlier != nil {
			loser := earlier[len(earlier)-1]
			sameFile := loser.At.File == f.Path
			sameDocument := sameFile && (loser.At.Line >= document[0].At.Line || f.format == envFormat)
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

// byPrecedence returns the files with the lowest precedence first.
func (e *Environment) byPrecedence(files []*File) []*File {
	const bootstrapLayer, applicationLayer, envLayer = 0, 1, 2
	rank := func(f *File) []int {
		layer := applicationLayer
		switch {
		case f.format == envFormat:
			layer = envLayer
		case strings.HasPrefix(filepath.Base(f.Path), "bootstrap"):
			layer = bootstrapLayer
		}
		folder := 0
		if filepath.Base(filepath.Dir(f.Path)) == "config" {
			folder = 1
		}
		profile := slices.Index(e.activeProfiles, f.profile())
		position := slices.IndexFunc(files, func(other *File) bool { return stem(other.Path) == stem(f.Path) })
		return []int{layer, folder, profile, position, int(f.format)}
	}
	return slices.SortedStableFunc(slices.Values(files), func(a, b *File) int {
		return slices.Compare(rank(a), rank(b))
	})
}
