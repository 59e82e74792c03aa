package source

import (
	"slices"
	"strings"
)

// An instance holds the fields of one of the project's classes. Spring's beans are singletons, so a class has one
// instance for its static and its other fields, and one more for each prefix that it is bound to.
type instance struct {
	instanceKey
	// fields has the values that have been worked out.
	fields map[*variable]Value
	// setup is the branch of the initializers, the constructor and the methods that Spring calls at the start.
	setup   *branch
	isSetUp bool
}

type instanceKey struct {
	class *class
	// prefix is that of the properties which Boot binds to the fields, or "".
	prefix string
}

func (in *instance) value() Value { return Value{Kind: component, instance: in} }

func (r *reader) instanceOf(c *class) *instance {
	if r.depth >= deepestNesting {
		return r.plainInstance(c)
	}
	r.depth++
	defer func() { r.depth-- }()
	return r.boundInstance(c, r.prefixOf(&c.declaration))
}

// plainInstance is enough for a class's constants.
func (r *reader) plainInstance(c *class) *instance { return r.boundInstance(c, "") }

func (r *reader) boundInstance(c *class, prefix string) *instance {
	key := instanceKey{class: c, prefix: prefix}
	if r.instances[key] == nil {
		in := &instance{instanceKey: key, fields: map[*variable]Value{}}
		in.setup = &branch{entry: &entry{name: c.name, class: c, budget: entryBudget}}
		r.instances[key] = in
	}
	return r.instances[key]
}

// runsAtSetUp reports whether a method is run once, before its class is in use.
func runsAtSetUp(m *method) bool {
	return m.name == constructorName || m.name == initializerName || m.name == "afterPropertiesSet" ||
		m.annotation("PostConstruct", "Autowired", "Inject", "Resource", "Value") != nil && m.annotation("Bean") == nil
}

// setUp follows the code that gives an instance's fields their first values, once.
func (r *reader) setUp(in *instance) {
	if in.isSetUp {
		return
	}
	in.isSetUp = true
	for _, field := range in.class.fields {
		if !field.value.isEmpty() {
			r.field(in, field)
		}
	}
	methods := slices.DeleteFunc(slices.Clone(in.class.methods), func(m *method) bool { return !runsAtSetUp(m) })
	slices.SortStableFunc(methods, func(a, b *method) int { return setUpOrder(a) - setUpOrder(b) })
	r.within(in.setup, func() {
		for _, m := range methods {
			if m.name == constructorName && len(in.class.methodsByName[constructorName]) > 1 {
				r.inNewBranch(func() { r.runSetUp(in, m) })
			} else {
				r.runSetUp(in, m)
			}
		}
	})
}

// setUpOrder gives the order in which the methods that set a class up are run.
func setUpOrder(m *method) int {
	switch {
	case m.name == initializerName:
		return 0
	case m.name == constructorName:
		return 1
	case m.annotation("PostConstruct") == nil && m.name != "afterPropertiesSet":
		return 2
	default:
		return 3
	}
}

func (r *reader) runSetUp(in *instance, m *method) {
	f := r.newFrame(in, m.owner)
	for _, p := range m.parameters {
		switch a := m.annotation("Value"); {
		case a != nil:
			f.declare(p.name, r.injectProperty(p, a))
		case in.prefix != "":
			f.declare(p.name, r.boundValue(in, p, func() Value { return Value{} }))
		default:
			f.declare(p.name, r.inject(p))
		}
	}
	f.runBody(m)
}

// field returns the value of a field.
func (r *reader) field(in *instance, field *variable) Value {
	if isConstant := field.is("final") && !field.value.isEmpty(); !isConstant {
		r.setUp(in)
	}
	v, known := in.fields[field]
	if !known {
		in.fields[field] = Value{} // which ends a cycle
		r.within(in.setup, func() { v = r.firstValue(in, field) })
		in.store(field, v)
	}
	if v.Kind != Reference && v.Kind != component && r.mayChange(in, field) {
		return Value{}
	}
	if r.branch.entry != in.setup.entry {
		return r.copyIfBuilder(v)
	}
	return v
}

// store gives a field a value. The object in the value is named after the field, as is an object that it wraps.
func (in *instance) store(field *variable, v Value) {
	in.fields[field] = v
	kept := []Value{v}
	switch {
	case v.Object != nil:
		kept = append(kept, v.Object.Origin().Args...)
	case v.resultOf.Is("Executors"): // as with Kotlin's asCoroutineDispatcher
		kept = append(kept, reference(v.resultOf))
	}
	for _, v := range kept {
		if o := v.Object; o != nil && o.Scope == LocalScope {
			o.Name = field.owner.qualify(field.name)
			o.Scope = FieldScope
		}
	}
}

func (r *reader) firstValue(in *instance, field *variable) Value {
	initial := func() Value { return r.newFrame(in, field.owner).evaluate(field.value) }
	switch {
	case field.annotation("Value") != nil:
		typed := *field
		typed.typeName = typeOf(field, initial)
		return r.inject(&typed)
	case in.prefix != "" && !field.is("static") && !field.is("const"):
		return r.boundValue(in, field, initial)
	case field.is("parameter") || field.value.isEmpty() || field.annotation("Autowired", "Resource", "Inject") != nil:
		return r.inject(field)
	default:
		return initial()
	}
}

// boundValue returns what Boot binds to a member of a class with @ConfigurationProperties.
func (r *reader) boundValue(in *instance, v *variable, initial func() Value) Value {
	key := in.prefix + "." + v.name
	if c := r.findClass(v.owner, v.typeName); c != nil && strings.Count(key, ".") < deepestNesting {
		return r.boundInstance(c, key).value()
	}
	if v.annotation("DurationUnit") != nil {
		return Value{}
	}
	if bound := r.options.Environment.Property(key, typeOf(v, initial)); bound.Kind != Null {
		return bound
	}
	if a := v.annotation("DefaultValue"); a != nil {
		return r.injectProperty(v, a)
	}
	return initial()
}

// typeOf returns the simple name of a variable's type. Kotlin may infer that from the initial value.
func typeOf(v *variable, initial func() Value) string {
	if v.typeName != "" {
		return lastName(v.typeName)
	}
	return map[Kind]string{Integer: "long", Time: "Duration", Flag: "boolean"}[initial().Kind]
}

// mayChange reports whether a field may be given another value after its class has been set up.
func (r *reader) mayChange(in *instance, field *variable) bool {
	c := field.owner
	switch {
	case field.is("final") || field.annotation("Value") != nil:
		return false
	case in.prefix != "":
		return false // the setters are for Boot
	case field.annotation("Setter") != nil || c.annotation("Data", "Setter", "Builder", "AllArgsConstructor") != nil:
		return true
	case len(field.annotations) > 0: // some other library may inject it
		return true
	case field.is("parameter"):
		return true
	case !field.value.isEmpty() && !field.is("private") && (field.is("public") || field.is("var")):
		return true // a default, which any other class may replace
	default:
		return r.reassignedIn(c)[field.name]
	}
}

// reassignedIn returns the names that a class's ordinary methods assign to.
func (r *reader) reassignedIn(c *class) map[string]bool {
	if names := r.reassigned[c]; names != nil {
		return names
	}
	names := map[string]bool{}
	for _, m := range c.methods {
		if runsAtSetUp(m) {
			continue
		}
		for s := m.body; !s.isEmpty(); s.from++ {
			if isAssignment(s.peek(1)) {
				names[s.first()] = true
			}
		}
	}
	r.reassigned[c] = names
	return names
}

// assignField records an assignment to a field.
func (r *reader) assignField(in *instance, field *variable, v Value) {
	r.setUp(in)
	old, hasValue := in.fields[field]
	isFirst := !hasValue || old.Kind == Null || old.Object != nil && old.Object.IsForeign() ||
		v.Object != nil && old.Kind == Unknown && field.value.isEmpty()
	if r.branch != in.setup && (!isFirst || v.Object == nil) {
		v = r.merge(old, v)
	}
	// Other code may go on to set up an object that an ordinary method has put in a field.
	if r.branch.entry != in.setup.entry && r.branch.entry.scope != BeanScope {
		r.escape(v)
	}
	in.store(field, v)
}
