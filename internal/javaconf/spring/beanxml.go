package spring

import (
	"cmp"
	"fmt"
	"path"
	"strings"
)

// readXML reads the bean definitions of a Spring XML file.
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

// readBeans reads a <beans> element, given the profile expressions of the <beans> around it.
func (f *File) readBeans(group *element, profiles []string) {
	if profile := group.attribute("profile").Value; profile != "" {
		profiles = append([]string{profile}, profiles...)
	}
	for _, e := range group.children {
		switch e.name.Local {
		case "beans":
			f.readBeans(e, profiles)
		case "import":
			f.imports = append(f.imports, e.at)
		case "property-placeholder":
			f.locations = append(f.locations, strings.Split(e.attribute("location").Value, ",")...)
		default:
			f.readBean(e, profiles)
		}
	}
}

// readBean adds the bean that an element defines to the file, and returns the bean.
func (f *File) readBean(e *element, profiles []string) *Bean {
	class := e.attribute("class").Value
	simpleNameStart := strings.LastIndexAny(class, ".$") + 1
	b := &Bean{
		ID:       cmp.Or(e.attribute("id").Value, e.attribute("name").Value),
		Package:  class[:simpleNameStart],
		Class:    class[simpleNameStart:],
		At:       e.at,
		Factory:  e.attribute("factory-bean").Value,
		parent:   e.attribute("parent").Value,
		abstract: e.attribute("abstract").Value == "true",
		profiles: profiles,
	}
	isCustomElement := e.name.Local != "bean" // such as task:executor, whose attributes are its properties
	if isCustomElement {
		b.Class = path.Base(e.name.Space) + ":" + e.name.Local
	}
	for _, a := range e.attributes {
		namespace := path.Base(a.Name.Space)
		isID := a.Name == e.attribute("id").Name
		if namespace == "p" || namespace == "c" || isCustomElement && !isID {
			b.Properties = append(b.Properties, attributeProperty(a))
		}
	}
	for _, child := range e.children {
		if child.name.Local == "property" || child.name.Local == "constructor-arg" {
			b.Properties = append(b.Properties, f.readBeanProperty(child, profiles))
		}
	}
	f.beans = append(f.beans, b)
	return b
}

// attributeProperty reads a property that is written as an attribute, such as p:maxTotal or p:httpClient-ref.
func attributeProperty(a attribute) *BeanProperty {
	if name, isRef := strings.CutSuffix(a.Name.Local, "-ref"); isRef {
		return &BeanProperty{Property: Property{Key: name, At: a.at}, ref: a.Value}
	}
	return &BeanProperty{Property: Property{Key: a.Name.Local, Text: a.Value, At: a.at}}
}

// readBeanProperty reads a <property> or a <constructor-arg>. It also records the files that a placeholder
// configurer names in its location or locations.
func (f *File) readBeanProperty(e *element, profiles []string) *BeanProperty {
	p := &BeanProperty{
		Property: Property{Key: e.attribute("name").Value, Text: e.attribute("value").Value, At: e.at},
		ref:      e.attribute("ref").Value,
	}
	for _, child := range e.children {
		switch child.name.Local {
		case "value":
			p.Text = child.text.String()
		case "ref":
			p.ref = cmp.Or(child.attribute("bean").Value, child.attribute("local").Value)
		case "bean":
			p.inner = f.readBean(child, profiles)
			p.At = child.at
		}
		if p.Key == "locations" {
			for _, item := range child.children {
				f.locations = append(f.locations, item.text.String())
			}
		}
	}
	if p.Key == "location" || p.Key == "locations" {
		f.locations = append(f.locations, p.Text)
	}
	return p
}
