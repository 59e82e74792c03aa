package source

import "slices"

// annotationsOn records and returns a declaration's annotations of interest.
func (r *reader) annotationsOn(d *declaration, c *class, member string) []*Annotation {
	var found []*Annotation
	for _, a := range d.annotations {
		if !r.isOfInterest(a.name) || r.findClass(c, a.name) != nil {
			continue
		}
		use := &Annotation{Call: *r.evaluateAnnotation(c, &a), Class: c.name, Member: member}
		_, use.Packages = c.file.libraryClass(a.name)
		found = append(found, use)
	}
	r.program.Annotations = append(r.program.Annotations, found...)
	return found
}

// noteInactiveAnnotations records, as Uncertain, the annotations of a class that only another profile or setting has.
func (r *reader) noteInactiveAnnotations(c *class) {
	found := r.annotationsOn(&c.declaration, c, "")
	for _, m := range c.methods {
		found = append(found, r.annotationsOn(&m.declaration, c, m.name)...)
	}
	for _, a := range found {
		a.Uncertain = true
	}
}

// evaluateAnnotation returns an annotation's arguments, as those of a call.
func (r *reader) evaluateAnnotation(c *class, a *annotation) *Call {
	f := r.newFrame(r.plainInstance(c), c)
	return &Call{Method: lastName(a.name), Args: f.arguments(a.args), At: a.at}
}

// noteUse tells the annotations on the present entry of a receiver that the entry calls.
func (r *reader) noteUse(receiver Value) {
	for _, a := range r.branch.entry.annotations {
		switch o := receiver.Object; {
		case o != nil && r.isOfInterest(o.Class) && !slices.Contains(a.Uses, o):
			a.Uses = append(a.Uses, o)
		case receiver.instance != nil && !slices.Contains(a.UsesClasses, receiver.instance.class.name):
			a.UsesClasses = append(a.UsesClasses, receiver.instance.class.name)
		}
	}
}
