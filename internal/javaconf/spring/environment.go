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
	// Overridden pairs each property with a later one that is unlikely to be meant to win:
	// one in the same document, or in the same file's other format.
	Overridden  [][2]*Property
	Findings    []javaconf.Finding
	Assumptions []string

	active []string
	index  map[string][]*Property // by Squash, the highest precedence last
	beans  map[string]*Bean
}

// Combine gives the files Spring's precedence. Where that leaves two level, the later wins.
// Any profiles replace those that the files choose.
func Combine(files []*File, profiles []string) *Environment {
	e := &Environment{}
	e.fill(files)
	e.activate(files, profiles)
	var unused []string
	for _, f := range files {
		if profile := f.profile(); profile != "" && !slices.Contains(e.active, profile) {
			unused = append(unused, f.Path)
		}
	}
	if unused != nil {
		e.Assumptions = append(e.Assumptions, fmt.Sprintf("These are for profiles that are not active (see --profile): %s.", strings.Join(unused, ", ")))
	}
	e.fill(files)
	e.addBeans(files)
	e.noteUnread(files)
	return e
}

// noteUnread says where Spring would find settings that are not among these.
func (e *Environment) noteUnread(files []*File) {
	for _, f := range files {
		for _, at := range f.imports {
			e.Assumptions = append(e.Assumptions, fmt.Sprintf("The import at %v is not followed: name that file too.", at))
		}
	}
	for _, key := range []string{"spring.config.import", "spring.application.json"} {
		for _, p := range e.Lookup(key, true) {
			e.Assumptions = append(e.Assumptions, fmt.Sprintf("What %s brings in, at %v, is not read.", p.Key, p.At))
		}
	}
}

// fill takes in every document whose profiles are active, or that needs none.
func (e *Environment) fill(files []*File) {
	e.Properties, e.Overridden, e.Findings, e.index = nil, nil, nil, map[string][]*Property{}
	for _, f := range e.ordered(files) {
		if profile := f.profile(); profile != "" && !slices.Contains(e.active, profile) {
			continue
		}
		e.Findings = append(e.Findings, f.findings...)
		for _, document := range f.documents {
			accepted := func(p *Property) bool { return e.active != nil && e.accepts(p.Text) }
			if needs := condition(document); needs == nil || slices.ContainsFunc(needs, accepted) {
				e.add(f, document, needs != nil)
			}
		}
	}
}

func (e *Environment) add(f *File, document []*Property, conditional bool) {
	for _, p := range document {
		name := Squash(p.Key)
		if same := e.index[name]; same != nil {
			last := same[len(same)-1]
			inDocument := last.At.File == f.Path && last.Key == p.Key && (last.At.Line >= document[0].At.Line || f.format == envFormat)
			twins := last.At.File != f.Path && stem(last.At.File) == stem(f.Path) && f.format == propertiesFormat && !conditional
			if inDocument || twins && last.Text != p.Text {
				e.Overridden = append(e.Overridden, [2]*Property{last, p})
			}
		}
		e.Properties, e.index[name] = append(e.Properties, p), append(e.index[name], p)
	}
}

func stem(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

func (e *Environment) ordered(files []*File) []*File {
	rank := func(f *File) []int {
		layer := 1
		switch {
		case f.format == envFormat:
			layer = 2
		case strings.HasPrefix(filepath.Base(f.Path), "bootstrap"):
			layer = 0
		}
		inConfig := strings.Count("/"+filepath.Base(filepath.Dir(f.Path))+"/", "/config/")
		first := slices.IndexFunc(files, func(other *File) bool { return stem(other.Path) == stem(f.Path) })
		return []int{layer, inConfig, slices.Index(e.active, f.profile()), first, int(f.format)}
	}
	return slices.SortedStableFunc(slices.Values(files), func(a, b *File) int { return slices.Compare(rank(a), rank(b)) })
}

// Lookup returns the properties that answer to key, the winner first.
func (e *Environment) Lookup(key string, relaxed bool) (found []*Property) {
	for _, p := range slices.Backward(e.index[Squash(key)]) {
		if p.Answers(key, relaxed) {
			found = append(found, p)
		}
	}
	return found
}
