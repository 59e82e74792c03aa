package spring

import (
	"cmp"
	"slices"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// A Bean is a bean that an XML file defines.
type Bean struct {
	ID string
	// Class is the simple name of the bean's class, and Package is what comes before that name, with its last dot.
	// For an element such as task:executor, Class is the element's name.
	Package, Class string
	At             javaconf.Place
	// Properties are in the order of the file. A constructor argument is a property too, and may have no key.
	Properties []*BeanProperty
	// Factory is the ID of the bean's factory-bean, if it has one.
	Factory string

	parent   string
	abstract bool
	// profiles are the profile expressions of the <beans> around the bean. Each must hold.
	profiles []string
}

// A BeanProperty is a property of a bean. Its value is text, a reference to another bean, or an inner bean.
type BeanProperty struct {
	Property
	ref   string
	inner *Bean
}

// Property returns the bean's last property of that name, however it is spelt, or nil. A nil bean has no properties.
func (b *Bean) Property(name string) *BeanProperty {
	if b == nil {
		return nil
	}
	for _, p := range slices.Backward(b.Properties) {
		if Normalise(p.Key) == Normalise(name) {
			return p
		}
	}
	return nil
}

// ConstructorArg returns the bean's last constructor argument that has no name, or nil.
func (b *Bean) ConstructorArg() *BeanProperty { return b.Property("") }

// BeanOf returns the bean that is the value of a property. It returns nil if p is nil, or if its value is no bean.
func (e *Environment) BeanOf(p *BeanProperty) *Bean {
	if p == nil {
		return nil
	}
	return cmp.Or(p.inner, e.Bean(p.ref))
}

// Bean returns the bean with that ID, or nil.
func (e *Environment) Bean(id string) *Bean { return e.beansByID[id] }

// addBeans adds the beans of the active profiles. A later bean replaces an earlier bean of the same ID.
func (e *Environment) addBeans(files []*File) {
	var active []*Bean
	e.beansByID = map[string]*Bean{}
	fails := func(expression string) bool { return !profilesMatch(expression, e.activeProfiles) }
	for _, f := range files {
		for _, defined := range f.beans {
			if slices.ContainsFunc(defined.profiles, fails) {
				continue
			}
			b := *defined // inherit changes the bean, and a file may belong to several projects
			active = append(active, &b)
			if b.ID != "" {
				e.beansByID[b.ID] = &b
			}
		}
	}
	for _, b := range active {
		replaced := b.ID != "" && e.beansByID[b.ID] != b
		if !b.abstract && !replaced {
			e.inherit(b)
			e.Beans = append(e.Beans, b)
		}
	}
}

// inherit gives a bean the class and the properties that it leaves to its ancestors.
func (e *Environment) inherit(b *Bean) {
	overridden := func(p *BeanProperty) bool { return b.Property(p.Key) != nil }
	parent := e.Bean(b.parent)
	for depth := 0; parent != nil && depth < limits.ConfigDepth.Max; depth++ {
		b.Package = cmp.Or(b.Package, parent.Package)
		b.Class = cmp.Or(b.Class, parent.Class)
		inherited := slices.DeleteFunc(slices.Clone(parent.Properties), overridden)
		b.Properties = slices.Concat(inherited, b.Properties)
		parent = e.Bean(parent.parent)
	}
}
