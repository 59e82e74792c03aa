package source

import (
	"slices"
	"strings"
)

// A reader follows the code of one application.
type reader struct {
	options Options
	names   map[string]bool
	// classesWithGetters has the classes in Options.Getters.
	classesWithGetters map[string]bool
	program            *Program
	// buffer is used again for the tokens of each file's outline.
	buffer []token

	filesOfInterest []*file
	// declaredIn has the top of the file that declares each qualified name.
	declaredIn  map[string]*class
	lineages    map[*class][]*class
	beanMethods []*method
	// extensions has Kotlin's extension functions, by their names without the receiver's type.
	extensions map[string][]*method
	// bound has the classes and the beans with @ConfigurationProperties.
	bound []*declaration

	beansByType map[string][]*bean
	candidates  map[string]candidates
	beans       map[*method]*bean
	instances   map[instanceKey]*instance
	// constructedUnder is for conditionOfClass, and is nil until that is called.
	constructedUnder map[*class]condition
	// reassigned has, for each class that was asked about, the names that its ordinary methods assign to.
	reassigned map[*class]map[string]bool
	// followed has the methods that were followed from a call, with their real arguments.
	followed map[*method]bool
	// made has every object so far.
	made []*Object

	// branch is where the reader is now, and depth counts its recursion.
	branch *branch
	depth  int
}

// An entry is a piece of code that is followed with no caller: a bean's method, any other method, or the setting up
// of a class.
type entry struct {
	// name and scope are those of the objects that the entry makes.
	name  string
	scope Scope
	// class is nil for a bean's method.
	class *class
	// method is set for an ordinary method, whose arguments are unknown.
	method *method
	// budget is how many more tokens of other methods may be followed. It keeps the time in step with the code's size.
	budget int
	// annotations want to know what the entry calls.
	annotations []*Annotation
	// undecided is true while the code at hand runs only under a condition that cannot be worked out.
	undecided bool
}

const entryBudget = 4000

// A branch is a stretch of an entry whose statements are all run, or none. Branches are told apart by their addresses.
type branch struct{ entry *entry }

func newReader(options Options) *reader {
	r := &reader{
		options:     options,
		names:       map[string]bool{},
		program:     &Program{Keys: map[string]bool{}, mentioned: map[string]bool{}, strayCalls: map[string]bool{}},
		declaredIn:  map[string]*class{},
		extensions:  map[string][]*method{},
		lineages:    map[*class][]*class{},
		beansByType: map[string][]*bean{},
		candidates:  map[string]candidates{},
		beans:       map[*method]*bean{},
		instances:   map[instanceKey]*instance{},
		reassigned:  map[*class]map[string]bool{},
		followed:    map[*method]bool{},
		branch:      &branch{entry: &entry{}},
	}
	for _, name := range options.Names {
		r.names[name] = true
	}
	r.classesWithGetters = map[string]bool{}
	for chain := range options.Getters {
		class, _, _ := strings.Cut(chain, ".")
		r.classesWithGetters[class] = true
	}
	return r
}

// within runs some code in a branch.
func (r *reader) within(b *branch, run func()) {
	outer := r.branch
	r.branch = b
	run()
	r.branch = outer
}

// perhaps runs code that may be skipped, repeated or put off.
func (r *reader) perhaps(run func()) { r.within(&branch{entry: r.branch.entry}, run) }

// undecidedly runs one of the alternatives of a choice that cannot be worked out.
func (r *reader) undecidedly(run func()) {
	defer r.branch.entry.keepUndecided()()
	r.branch.entry.undecided = true
	run()
}

// keepUndecided returns a function that puts undecided back as it is now.
func (e *entry) keepUndecided() (restore func()) {
	before := e.undecided
	return func() { e.undecided = before }
}

// losing runs code whose result cannot be traced, so that the objects which it makes escape.
func (r *reader) losing(run func()) {
	before := len(r.made)
	r.perhaps(run)
	for _, o := range r.made[before:] {
		r.escape(reference(o))
	}
}

// escape marks the objects in some values as handed to code that is not followed. That matters only while an object
// is being set up: later, it is handed over to be used.
func (r *reader) escape(values ...Value) {
	for _, v := range values {
		if v.Object != nil && v.Object.madeIn.entry == r.branch.entry {
			v.Object.Escaped = true
		}
	}
}

// finish follows the files of interest, and returns what they set up.
func (r *reader) finish() *Program {
	r.indexBeans()
	for _, d := range r.bound {
		if prefix := r.prefixOf(d); prefix != "" {
			r.program.Prefixes = append(r.program.Prefixes, prefix)
		}
	}
	for _, f := range r.filesOfInterest {
		for _, c := range f.classes {
			if r.conditionOf(&c.declaration) == fails {
				r.noteInactiveAnnotations(c)
			} else {
				r.followClass(c)
			}
		}
	}
	for _, o := range r.made {
		isRepeat := r.followed[o.madeIn.entry.method] // a caller has made the same object, with known arguments
		if r.names[lastName(o.Class)] && !isRepeat {
			if c := o.madeIn.entry.class; c != nil && r.conditionOfClass(c) >= mayHold {
				o.Undecided = true
			}
			r.program.Objects = append(r.program.Objects, o)
		}
	}
	return r.program
}

func (r *reader) followClass(c *class) {
	self := r.instanceOf(c)
	r.setUp(self)
	onClass := r.annotationsOn(&c.declaration, c, "")
	for _, m := range c.methods {
		annotations := r.annotationsOn(&m.declaration, c, m.name)
		switch {
		case m.annotation("Bean") != nil:
			r.noteBean(r.beans[m])
		case !setsUp(m):
			r.followMethod(self, m, slices.Concat(annotations, onClass))
		}
	}
}

// followMethod follows an ordinary method as if it were called from somewhere unknown.
func (r *reader) followMethod(self *instance, m *method, annotations []*Annotation) {
	e := &entry{name: m.owner.qualify(m.name), class: m.owner, method: m, budget: entryBudget, annotations: annotations}
	isForSpring := m.name == "getAsyncExecutor" // of AsyncConfigurer, whose result Spring keeps as it is
	if isForSpring {
		e.scope = Field
	}
	r.within(&branch{entry: e}, func() {
		f := r.newFrame(self, m.owner)
		for _, p := range m.parameters {
			f.declare(p.name, r.parameterFromCaller(p))
		}
		if result := f.runBody(m); !isForSpring {
			r.escape(result)
		}
	})
}

// parameterFromCaller returns the value of a parameter whose argument is unknown.
func (r *reader) parameterFromCaller(p *variable) Value {
	if r.findClass(p.owner, p.typeName) != nil {
		return Value{}
	}
	v := r.outsideObject(p)
	r.escape(v)
	return v
}

// qualify returns the name of a member with its class's.
func (c *class) qualify(member string) string {
	if c.name == "" {
		return member
	}
	return c.name + "." + member
}

// annotationsOn records and returns a declaration's annotations of interest.
func (r *reader) annotationsOn(d *declaration, c *class, member string) []*Annotation {
	var found []*Annotation
	for _, a := range d.annotations {
		if !r.names[lastName(a.name)] || r.findClass(c, a.name) != nil {
			continue
		}
		use := &Annotation{Call: *r.evaluateAnnotation(c, &a), Class: c.name, Member: member}
		_, use.Package = c.file.libraryClass(a.name)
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
		case o != nil && r.names[lastName(o.Class)] && !slices.Contains(a.Uses, o):
			a.Uses = append(a.Uses, o)
		case receiver.instance != nil && !slices.Contains(a.UsesClasses, receiver.instance.class.name):
			a.UsesClasses = append(a.UsesClasses, receiver.instance.class.name)
		}
	}
}
