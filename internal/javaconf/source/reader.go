package source

import (
	"slices"
	"strings"
)

// A reader follows the code of one application.
type reader struct {
	options Options
	// names has Options.Names.
	names map[string]bool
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
	// referredTo has the simple names of the classes that are extended, or named by a class literal as in an @Import.
	referredTo map[string]bool
	// extensions has Kotlin's extension functions, by their names without the receiver's type.
	extensions map[string][]*method
	// bound has the classes and the beans with @ConfigurationProperties.
	bound []*declaration

	beansByType map[string][]*bean
	candidates  map[string]candidates
	beans       map[*method]*bean
	instances   map[instanceKey]*instance
	// constructedUnder has the surest condition of the beans that construct each class. conditionOfClass fills it in.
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

func newReader(options Options) *reader {
	r := &reader{
		options:     options,
		names:       map[string]bool{},
		program:     &Program{Keys: map[string]bool{}, mentioned: map[string]bool{}, untracedCalls: map[string]bool{}},
		declaredIn:  map[string]*class{},
		referredTo:  map[string]bool{},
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

// isOfInterest reports whether a class or an annotation, whose name may be qualified, is among Options.Names.
func (r *reader) isOfInterest(name string) bool { return r.names[lastName(name)] }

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
		if r.isOfInterest(o.Class) && !isRepeat {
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
		case !runsAtSetUp(m):
			r.followMethod(self, m, slices.Concat(annotations, onClass))
		}
	}
}

// followMethod follows an ordinary method as if it were called from somewhere unknown.
func (r *reader) followMethod(self *instance, m *method, annotations []*Annotation) {
	e := &entry{name: m.owner.qualify(m.name), class: m.owner, method: m, budget: entryBudget, annotations: annotations}
	isForSpring := m.name == "getAsyncExecutor" // of AsyncConfigurer, whose result Spring keeps as it is
	if isForSpring {
		e.scope = FieldScope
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
	v := r.foreignObject(p)
	r.escape(v)
	return v
}
