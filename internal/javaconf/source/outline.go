package source

import (
	"slices"
)

func isModifier(word string) bool {
	switch word {
	case "public", "protected", "private", "static", "final", "abstract", "default", "volatile", "transient",
		"synchronized", "native", "sealed", "internal", "open", "override", "const", "lateinit", "data", "inner",
		"suspend", "inline", "operator", "infix", "vararg", "annotation", "companion":
		return true
	default:
		return false
	}
}

// readOutline reads a file's declarations from its tokens. It passes over whatever it does not understand.
func (f *file) readOutline() {
	f.imports = map[string]string{}
	f.top = f.newClass(declaration{})
	f.top.readMembers(span{file: f, to: len(f.tokens)}, 0)
}

func (f *file) newClass(d declaration) *class {
	c := &class{
		declaration:   d,
		file:          f,
		fieldsByName:  map[string]*variable{},
		methodsByName: map[string][]*method{},
		nested:        map[string]*class{},
	}
	f.classes = append(f.classes, c)
	return c
}

func (c *class) addField(v *variable) {
	c.fields = append(c.fields, v)
	c.fieldsByName[v.name] = v
}

func (c *class) addMethod(m *method) {
	c.methods = append(c.methods, m)
	c.methodsByName[m.name] = append(c.methodsByName[m.name], m)
}

func (c *class) readMembers(body span, depth int) {
	for !body.isEmpty() && depth < deepestNesting {
		start := body.from
		d := c.readModifiers(&body)
		switch word := body.first(); {
		case word == "package" || word == "import":
			c.file.readImport(&body)
		case word == "enum" && c.file.kotlin:
			body.next()
		case slices.Contains([]string{"class", "interface", "enum"}, word),
			word == "record" && !c.file.kotlin,
			word == "object" && c.file.kotlin:
			c.readClass(&body, d, depth)
		case c.file.kotlin:
			c.readKotlinMember(&body, d)
		default:
			c.readJavaMember(&body, d)
		}
		if body.from == start {
			body.next()
		}
	}
}

func (f *file) readImport(statement *span) {
	isPackage := statement.next() == "package"
	statement.accept("static")
	name := statement.dottedName()
	switch {
	case isPackage:
		f.packageName = name
	case statement.accept("."):
		statement.accept("*")
		f.wildcards = append(f.wildcards, name)
	case statement.accept("as"):
		f.imports[statement.next()] = name
	default:
		f.imports[lastName(name)] = name
	}
}

// readModifiers reads the annotations and modifiers before a declaration.
func (c *class) readModifiers(s *span) declaration {
	d := declaration{owner: c}
	for {
		switch {
		case s.first() == "@" && s.peek(1) == "interface":
			s.next()
			d.modifiers = append(d.modifiers, "annotation")
		case s.first() == "@":
			d.annotations = append(d.annotations, readAnnotation(s))
		case isModifier(s.first()) && s.peek(1) != ":":
			d.modifiers = append(d.modifiers, s.next())
		default:
			d.at = s.place()
			return d
		}
	}
}

func readAnnotation(s *span) annotation {
	a := annotation{at: s.place()}
	s.next()
	if s.peek(1) == ":" { // Kotlin's target, as in @field:Value
		s.next()
		s.next()
	}
	a.name = s.dottedName()
	if imported, found := s.file.imports[a.name]; found && lastName(imported) != a.name { // Kotlin's alias
		a.name = imported
	}
	a.args = s.inside("(")
	return a
}

func (c *class) readClass(s *span, d declaration, depth int) {
	keyword := s.next()
	if isName(s.first()) {
		d.name = s.next()
	}
	if d.is("companion") { // whose members are used as the class's own
		s.until("{")
		c.readMembers(s.inside("{"), depth+1)
		return
	}
	inner := c.file.newClass(d)
	c.nested[d.name] = inner
	s.skipTypeArguments()
	if ahead := *s; c.file.kotlin {
		if inner.readModifiers(&ahead); ahead.accept("constructor") {
			*s = ahead
		}
	}
	if s.first() == "(" {
		inner.readPrimaryConstructor(s.inside("("), keyword == "record")
	}
	for s.accept("extends", "implements", "permits", ":", ",") {
		inner.supertypes = append(inner.supertypes, s.typeName())
		s.inside("(")
	}
	inner.readMembers(s.inside("{"), depth+1)
}

// readPrimaryConstructor reads the parameters of a record or a Kotlin class, which are then in reach as fields.
func (c *class) readPrimaryConstructor(list span, isRecord bool) {
	for _, parameter := range c.readParameters(list) {
		parameter.modifiers = append(parameter.modifiers, "parameter")
		if isRecord || !parameter.is("var") {
			parameter.modifiers = append(parameter.modifiers, "final")
		}
		c.addField(parameter)
	}
}

func (c *class) readParameters(list span) []*variable {
	var parameters []*variable
	for _, s := range list.list() {
		p := &variable{declaration: c.readModifiers(&s)}
		if c.file.kotlin {
			if s.first() == "val" || s.first() == "var" {
				p.modifiers = append(p.modifiers, s.next())
			}
			p.name = s.next()
			s.accept(":")
			p.typeName = s.typeName()
			s.until("=")
			s.next()
			p.value = s
		} else {
			p.typeName = s.typeName()
			for s.accept(".") { // the dots of varargs
				p.typeName = "[]"
			}
			p.name = s.next()
		}
		parameters = append(parameters, p)
	}
	return parameters
}

func (c *class) readJavaMember(s *span, d declaration) {
	if s.first() == "{" {
		d.name = initializerName
		c.addMethod(&method{declaration: d, body: s.inside("{"), hasBody: true})
		return
	}
	s.skipTypeArguments()
	d.typeName = s.typeName()
	switch {
	case d.typeName == c.name && (s.first() == "(" || s.first() == "{"):
		d.name = constructorName
	case d.typeName != "" && isName(s.first()):
		d.at = s.place()
		d.name = s.next()
	default:
		return
	}
	if s.first() != "(" && d.name != constructorName {
		c.readJavaFields(s.statement(), d)
		return
	}
	m := &method{declaration: d, parameters: c.readParameters(s.inside("("))}
	s.until("{", ";")
	m.hasBody = s.first() == "{"
	m.body = s.inside("{")
	c.addMethod(m)
}

// readJavaFields reads what follows the first name in a declaration such as int a = 1, b = 2.
func (c *class) readJavaFields(s span, d declaration) {
	if s.isEmpty() {
		c.addField(&variable{declaration: d})
	}
	for i, declarator := range s.list() {
		if i > 0 {
			d.name = declarator.next()
		}
		declarator.until("=")
		declarator.next()
		c.addField(&variable{declaration: d, value: declarator})
	}
}

func (c *class) readKotlinMember(s *span, d declaration) {
	switch keyword := s.next(); keyword {
	case "init":
		d.name = initializerName
		c.addMethod(&method{declaration: d, body: s.inside("{"), hasBody: true})
	case "constructor":
		d.name = constructorName
		c.readKotlinFunction(s, d)
	case "fun":
		s.skipTypeArguments()
		d.name = s.dottedName() // the name of an extension keeps its receiver's type
		c.readKotlinFunction(s, d)
	case "val", "var":
		d.modifiers = append(d.modifiers, map[string]string{"val": "final", "var": "var"}[keyword])
		d.name = s.dottedName()
		if s.accept(":") {
			d.typeName = s.typeName()
		}
		field := &variable{declaration: d}
		if s.accept("=", "by") {
			field.value = s.statement()
		}
		c.addField(field)
	}
}

func (c *class) readKotlinFunction(s *span, d declaration) {
	m := &method{declaration: d, parameters: c.readParameters(s.inside("("))}
	if s.accept(":") {
		m.typeName = s.typeName()
		s.inside("(") // a constructor's call of this or super
	}
	m.isExpression = s.accept("=")
	m.hasBody = m.isExpression || s.first() == "{"
	if m.isExpression {
		m.body = s.statement()
	} else {
		m.body = s.inside("{")
	}
	c.addMethod(m)
}
