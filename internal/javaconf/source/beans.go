package source

import (
	"cmp"
	"slices"
	"strings"
)

// A bean is a method with @Bean.
type bean struct {
	*method
	beanName  string
	condition condition
	// value is what the method returns. It is Unknown while the method is being followed, which ends a cycle.
	value   Value
	started bool
}

func (r *reader) indexBeans() {
	for _, m := range r.beanMethods {
		b := &bean{method: m, beanName: m.name, condition: r.conditionOf(&m.declaration)}
		if r.mayBeUnregistered(m.owner) {
			b.condition = max(b.condition, mayHold)
		}
		names := r.evaluateAnnotation(m.owner, m.annotation("Bean")).Named("", "value", "name").Elements()
		if len(names) > 0 && names[0].Kind == Text {
			b.beanName = names[0].Text
		}
		r.beans[m] = b
		if b.condition != fails {
			r.beansByType[b.typeKey()] = append(r.beansByType[b.typeKey()], b)
		}
	}
	for key, ofType := range r.beansByType {
		if key == "" || !slices.ContainsFunc(ofType, func(b *bean) bool { return b.condition == holds }) {
			continue
		}
		for _, b := range ofType {
			if a := b.annotation("ConditionalOnMissingBean"); a != nil && a.args.isEmpty() {
				b.condition = fails
			}
		}
		r.beansByType[key] = slices.DeleteFunc(ofType, func(b *bean) bool { return b.condition == fails })
	}
	clear(r.candidates) // a name or a condition may have asked for a bean before all were known
}

// typeKey returns the name of a bean's type. Where Kotlin infers the type, that is the name which begins the body.
func (b *bean) typeKey() string {
	name := b.typeName
	if body := b.body; name == "" && b.isExpression {
		name = body.dottedName()
	}
	return typeKey(name)
}

func typeKey(typeName string) string {
	_, className := splitPackage(typeName)
	return className
}

// prefixOf returns the prefix of a declaration's @ConfigurationProperties, or "".
func (r *reader) prefixOf(d *declaration) string {
	a := d.annotation("ConfigurationProperties")
	if a == nil {
		return ""
	}
	from := cmp.Or(d.owner.nested[d.name], d.owner) // a class may keep its prefix in a constant of its own
	if prefix := r.evaluateAnnotation(from, a).Named("", "value", "prefix"); prefix.Kind == Text {
		return prefix.Text
	}
	return ""
}

// valueOfBean follows a bean's method, once.
func (r *reader) valueOfBean(b *bean) Value {
	if b.started || b.condition == fails {
		return b.value
	}
	b.started = true
	if c := r.findClass(b.owner, b.typeName); c != nil && r.prefixOf(&b.declaration) != "" {
		b.value = r.boundInstance(c, r.prefixOf(&b.declaration)).value()
		return b.value
	}
	e := &entry{name: b.beanName, scope: BeanScope, budget: entryBudget, undecided: b.condition == mayHold}
	r.within(&branch{entry: e}, func() {
		f := r.newFrame(r.instanceOf(b.owner), b.owner)
		for _, p := range b.parameters {
			f.declare(p.name, r.inject(p))
		}
		b.value = f.runBody(b.method)
	})
	if o := b.value.Object; o != nil {
		o.Prefix = r.prefixOf(&b.declaration)
		if o.Scope != BeanScope {
			o.Name = b.beanName
			o.Scope = BeanScope
		}
	}
	return b.value
}

// noteBean adds a bean to the program.
func (r *reader) noteBean(b *bean) {
	if b.condition == fails {
		return
	}
	found := Bean{
		Name:        b.beanName,
		Type:        typeKey(b.typeName),
		At:          b.at,
		Object:      r.valueOfBean(b).Object,
		Prefix:      r.prefixOf(&b.declaration),
		Conditional: b.condition != holds,
	}
	if found.Type == "" && found.Object != nil {
		found.Type = found.Object.Class
	}
	r.program.Beans = append(r.program.Beans, found)
}

// inject returns what Spring gives a parameter or a field: a property, a bean, or one of the project's classes.
func (r *reader) inject(v *variable) Value {
	if a := v.annotation("Value"); a != nil {
		return r.injectProperty(v, a)
	}
	if v.typeName == "" {
		return Value{}
	}
	b, hasCandidates := r.chooseBean(v)
	c := r.findClass(v.owner, v.typeName)
	switch {
	case b != nil:
		return r.copyIfBuilder(r.valueOfBean(b))
	case hasCandidates:
		return Value{}
	case c != nil:
		return r.instanceOf(c).value()
	default:
		return r.foreignObject(v)
	}
}

// injectProperty returns the value that an @Value gives a variable.
func (r *reader) injectProperty(v *variable, a *annotation) Value {
	text := r.evaluateAnnotation(v.owner, a).Named("", "value")
	if text.Kind != Text {
		return Value{}
	}
	return r.options.Environment.Resolve(text.Text, lastName(v.typeName))
}

// beanSubtypes has, for a type that is often injected, the types under which its beans are declared.
var beanSubtypes = map[string][]string{
	"RestOperations":              {"RestTemplate"},
	"HttpClient":                  {"CloseableHttpClient"},
	"HttpClientConnectionManager": {"PoolingHttpClientConnectionManager"},
	"ClientHttpRequestFactory": {
		"SimpleClientHttpRequestFactory", "HttpComponentsClientHttpRequestFactory", "JdkClientHttpRequestFactory",
		"OkHttp3ClientHttpRequestFactory",
	},
}

// chooseBean follows Spring: of the beans of a variable's type, the one that a qualifier names, or else the only one,
// the primary one, or the one with the variable's name.
func (r *reader) chooseBean(v *variable) (chosen *bean, hasCandidates bool) {
	name, isQualified := v.name, false
	if a := v.annotation("Qualifier", "Resource", "Named"); a != nil && !a.args.isEmpty() {
		name, isQualified = r.evaluateAnnotation(v.owner, a).Named("", "value", "name").Text, true
	}
	c := r.candidatesFor(typeKey(v.typeName))
	if isQualified {
		return c.byName[name], len(c.byName) > 0
	}
	return cmp.Or(c.preferred, c.byName[name]), len(c.byName) > 0
}

// candidates are the beans that fit one type. preferred is the only bean, or the only primary bean, or else nil.
type candidates struct {
	byName    map[string]*bean
	preferred *bean
}

func (r *reader) candidatesFor(typeName string) candidates {
	if known, found := r.candidates[typeName]; found {
		return known
	}
	all := slices.Clone(r.beansByType[typeName])
	for _, subtype := range beanSubtypes[typeName] {
		all = append(all, r.beansByType[subtype]...)
	}
	c := candidates{byName: map[string]*bean{}}
	for _, b := range all {
		c.byName[b.beanName] = b
	}
	if len(all) > 1 {
		all = slices.DeleteFunc(all, func(b *bean) bool { return b.annotation("Primary") == nil })
	}
	if len(all) == 1 {
		c.preferred = all[0]
	}
	r.candidates[typeName] = c
	return c
}

// foreignObject returns an object of a variable's type that no code of the project has made. It returns Unknown for
// a type that is not the class of a well-known library.
func (r *reader) foreignObject(v *variable) Value {
	o := &Object{Calls: []Call{{Method: Injected, At: v.at}}, Complete: !strings.HasSuffix(v.typeName, "Builder")}
	o.Class, o.Packages = v.owner.file.libraryClass(v.typeName)
	if !r.isWellKnown(o) {
		return Value{}
	}
	return r.register(o)
}
