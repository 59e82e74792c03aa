package source

import "strings"

// lookUp returns the value of a name that has no qualifier.
func (f *frame) lookUp(name string) Value {
	if l := f.local(name); l != nil {
		return l.value
	}
	if in, field := f.visibleField(name); field != nil {
		return f.field(in, field)
	}
	if c := f.findClass(f.class, name); c != nil {
		return f.instanceOf(c).value()
	}
	if name == "Companion" && f.class.file.kotlin {
		return f.self.value()
	}
	if imported, found := f.class.file.imports[name]; found && !isClassName(name) {
		return libraryConstant(imported)
	}
	return Value{Kind: Name, Text: name}
}

// member returns the value of a field, a nested class or a Kotlin property.
func (f *frame) member(owner Value, name string, at span) Value {
	const longestName = 200
	switch {
	case owner.instance != nil:
		return f.memberOfClass(owner.instance, name)
	case owner.Kind == Name && len(owner.Text) < longestName:
		if c := f.qualifiedClass(owner.Text + "." + name); c != nil {
			return f.instanceOf(c).value()
		}
		return libraryConstant(owner.Text + "." + name)
	case owner.IsNumber():
		return InUnit(owner, Value{Kind: Name, Text: strings.ToUpper(name)}) // Kotlin's 5.seconds
	case f.class.file.kotlin:
		return f.call(owner, Call{Method: accessorOf("get", name), At: at.place()})
	default:
		return Value{}
	}
}

func (f *frame) memberOfClass(in *instance, name string) Value {
	if field := f.findField(in.class, name); field != nil {
		return f.field(f.holderOf(in, field), field)
	}
	if c := in.class.nested[name]; c != nil {
		return f.instanceOf(c).value()
	}
	if name == "Companion" || name == "INSTANCE" && in.class.file.kotlin {
		return in.value()
	}
	return Value{}
}

// visibleField returns the field that a name without a qualifier means, or nil.
func (f *frame) visibleField(name string) (*instance, *variable) {
	if field := f.findField(f.class, name); field != nil {
		return f.holderOf(f.self, field), field
	}
	for _, c := range f.outerScopes(name) {
		if field := f.findField(c, name); field != nil {
			return f.instanceOf(field.owner), field
		}
	}
	return nil, nil
}

// holderOf returns the instance that keeps a field of some instance. A supertype's fields are kept by its own instance.
func (f *frame) holderOf(in *instance, field *variable) *instance {
	if field.owner == in.class {
		return in
	}
	return f.boundInstance(field.owner, in.prefix)
}

// outerScopes returns the enclosing and the imported classes, in which a name without a qualifier may be a member.
func (f *frame) outerScopes(name string) []*class {
	var enclosing []*class
	for c := f.class.owner; c != nil; c = c.owner {
		enclosing = append(enclosing, c)
	}
	return append(enclosing, f.importedScopes(f.class.file, name)...)
}

// assign gives a value to a variable that is named without a qualifier.
func (f *frame) assign(name string, v Value, at span) {
	l := f.local(name)
	in, field := f.visibleField(name)
	switch {
	case l != nil && l.declaredIn == f.branch:
		l.value = v
	case l != nil:
		l.value = f.merge(l.value, v)
	case f.receiver.Object != nil && (field == nil || field.is("final") || f.names[f.receiver.Object.Class]):
		f.assignMember(f.receiver, name, v, at)
	case field != nil:
		f.assignField(in, field, v)
	default:
		f.assignMember(Value{}, name, v, at)
	}
}

// assignMember gives a value to a field, or to a Kotlin property.
func (f *frame) assignMember(owner Value, name string, v Value, at span) {
	if owner.instance != nil {
		if field := f.findField(owner.instance.class, name); field != nil {
			f.assignField(owner.instance, field, v)
			return
		}
	}
	f.call(owner, Call{Method: accessorOf("set", name), Args: []Value{v}, At: at.place()})
}

// accessorOf returns the name of a property's getter or setter, given the verb get or set.
func accessorOf(verb, property string) string {
	if rest, found := strings.CutPrefix(property, "is"); found && isClassName(rest) {
		return verb + rest
	}
	return verb + strings.ToUpper(property[:1]) + property[1:]
}

// withoutGetterPrefix returns CoreSize for getCoreSize, and Enabled for isEnabled.
func withoutGetterPrefix(method string) string {
	return strings.TrimPrefix(strings.TrimPrefix(method, "get"), "is")
}
