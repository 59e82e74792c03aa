package spring

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// A Bean is one that an XML file defines.
type Bean struct {
	// The Class of an element such as task:executor is just that.
	ID, Package, Class string
	At                 javaconf.Place
	// Settings are its properties, in order. Those of its constructor may have no key.
	Settings []*Setting
	// Factory is the bean that makes it, if any.
	Factory string

	parent   string
	abstract bool
	profiles []string // each of which must match
}

// A Setting is a bean's property, which has text or is another bean.
type Setting struct {
	Property
	ref   string
	inner *Bean
}

func (f *File) readXML(text string) error {
	root, err := f.parseXML(text)
	if err != nil {
		return err
	}
	if root.name.Local != "beans" {
		return fmt.Errorf("%v: expected Spring's <beans>", root.at)
	}
	f.readBeans(root, nil)
	return nil
}

func (f *File) readBeans(group *element, profiles []string) {
	if profile := group.get("profile").Value; profile != "" {
		profiles = append([]string{profile}, profiles...)
	}
	for _, e := range group.children {
		switch e.name.Local {
		case "beans":
			f.readBeans(e, profiles)
		case "import":
			f.imports = append(f.imports, e.at)
		case "property-placeholder":
			f.locations = append(f.locations, strings.Split(e.get("location").Value, ",")...)
		default:
			f.readBean(e, profiles)
		}
	}
}

func (f *File) readBean(e *element, profiles []string) *Bean {
	class := e.get("class").Value
	last := strings.LastIndexAny(class, ".$") + 1
	b := &Bean{
		ID: cmp.Or(e.get("id").Value, e.get("name").Value), Package: class[:last], Class: class[last:], At: e.at,
		Factory: e.get("factory-bean").Value, parent: e.get("parent").Value, profiles: profiles, abstract: e.get("abstract").Value == "true",
	}
	if e.name.Local != "bean" {
		b.Class = path.Base(e.name.Space) + ":" + e.name.Local
	}
	for _, a := range e.attributes {
		if space := path.Base(a.Name.Space); space == "p" || space == "c" || e.name.Local != "bean" && a.Name != e.get("id").Name {
			b.Settings = append(b.Settings, shorthand(a))
		}
	}
	for _, child := range e.children {
		if child.name.Local == "property" || child.name.Local == "constructor-arg" {
			b.Settings = append(b.Settings, f.readSetting(child, profiles))
		}
	}
	f.beans = append(f.beans, b)
	return b
}

func shorthand(a attribute) *Setting {
	if name, isRef := strings.CutSuffix(a.Name.Local, "-ref"); isRef {
		return &Setting{Property: Property{Key: name, At: a.at}, ref: a.Value}
	}
	return &Setting{Property: Property{Key: a.Name.Local, Text: a.Value, At: a.at}}
}

func (f *File) readSetting(e *element, profiles []string) *Setting {
	s := &Setting{Property: Property{Key: e.get("name").Value, Text: e.get("value").Value, At: e.at}, ref: e.get("ref").Value}
	for _, child := range e.children {
		switch child.name.Local {
		case "value":
			s.Text = child.text.String()
		case "ref":
			s.ref = cmp.Or(child.get("bean").Value, child.get("local").Value)
		case "bean":
			s.inner, s.At = f.readBean(child, profiles), child.at
		}
		if s.Key == "locations" {
			for _, item := range child.children {
				f.locations = append(f.locations, item.text.String())
			}
		}
	}
	if s.Key == "location" || s.Key == "locations" {
		f.locations = append(f.locations, s.Text)
	}
	return s
}

// Setting returns the last of that name, however it is spelt, or nil. A nil bean has none.
func (b *Bean) Setting(name string) (last *Setting) {
	if b == nil {
		return nil
	}
	for _, s := range b.Settings {
		if Squash(s.Key) == Squash(name) {
			last = s
		}
	}
	return last
}

// Linked returns the bean that a setting is, or nil.
func (e *Environment) Linked(s *Setting) *Bean {
	if s == nil {
		return nil
	}
	return cmp.Or(s.inner, e.Bean(s.ref))
}

// Bean returns the one with that id, or nil.
func (e *Environment) Bean(id string) *Bean { return e.beans[id] }

// addBeans lets a later bean replace an earlier one of the same id, as Spring does.
func (e *Environment) addBeans(files []*File) {
	var active []*Bean
	e.beans = map[string]*Bean{}
	for _, f := range files {
		for _, b := range f.beans {
			if !slices.ContainsFunc(b.profiles, func(expression string) bool { return !e.accepts(expression) }) {
				own := *b // to inherit into
				active, e.beans[b.ID] = append(active, &own), &own
			}
		}
	}
	delete(e.beans, "")
	for _, b := range active {
		if !b.abstract && (b.ID == "" || e.beans[b.ID] == b) {
			e.inherit(b)
			e.Beans = append(e.Beans, b)
		}
	}
}

func (e *Environment) inherit(b *Bean) {
	parent := e.Bean(b.parent)
	for depth := 0; parent != nil && depth < limits.ConfigDepth.Max; depth++ {
		b.Package, b.Class = cmp.Or(b.Package, parent.Package), cmp.Or(b.Class, parent.Class)
		b.Settings = slices.Concat(slices.DeleteFunc(slices.Clone(parent.Settings), func(s *Setting) bool { return b.Setting(s.Key) != nil }), b.Settings)
		parent = e.Bean(parent.parent)
	}
}
