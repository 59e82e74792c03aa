package frameworks

import (
	"cmp"
	"strconv"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/source"
)

// products returns the objects of some classes that the code makes, without the builders that lead up to them.
func (c *code) products(classes ...string) []*source.Object {
	var found []*source.Object
	for _, o := range c.Objects {
		if o.Is(classes...) && o.Complete && !o.IsForeign() {
			found = append(found, o)
		}
	}
	return found
}

// An identity is equal for the objects that one line makes for one bean or field. It is equal for all the local objects
// of a line, which each caller of the line's method has made again.
type identity struct {
	at                  javaconf.Place
	class, method, name string
}

func identityOf(o *source.Object) identity {
	id := identity{at: madeAt(o), class: o.Class, method: o.Origin().Method}
	if o.Scope != source.LocalScope {
		id.name = o.Name
	}
	return id
}

// madeAt returns the line that builds an object, or else the line that constructs it.
func madeAt(o *source.Object) javaconf.Place { return cmp.Or(o.Last("build"), o.Origin()).At }

// distinct returns one object of each identity. It leaves out a local object whose line also makes a lasting object.
func distinct(objects []*source.Object) []*source.Object {
	seen := map[identity]bool{}
	for _, o := range objects {
		if o.Scope != source.LocalScope {
			asLocal := identityOf(o)
			asLocal.name = ""
			seen[asLocal] = true
		}
	}
	var kept []*source.Object
	for _, o := range objects {
		if !seen[identityOf(o)] {
			seen[identityOf(o)] = true
			kept = append(kept, o)
		}
	}
	return kept
}

// partOf names an object. Where one bean, field or method makes several of a kind, the later ones are numbered.
func (c *code) partOf(kind string, o *source.Object) javaconf.Part {
	subject := javaconf.Subject{Kind: kind, Name: cmp.Or(o.Name, o.Class)}
	c.partNames[subject]++
	if n := c.partNames[subject]; n > 1 {
		subject.Name += "-" + strconv.Itoa(n)
	}
	isPerCall := o.Scope == source.LocalScope && kind == httpClientKind // and so is there whenever the call is made
	return javaconf.Part{Subject: subject, Name: subject.Name, Undecided: o.Undecided && !isPerCall}
}
