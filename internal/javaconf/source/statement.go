package source

// A frame is one run of a method or a lambda.
type frame struct {
	*reader
	// self is the instance that the code runs on, and class is the class in which the code is written.
	self  *instance
	class *class
	// outer is the frame around a lambda, or nil.
	outer  *frame
	locals map[string]*local
	// receiver is the object whose members need no qualifier, as inside Kotlin's apply, or Unknown.
	receiver Value

	// start is the branch in which the frame began. A return from there ends the frame.
	start *branch
	// result is what the frame returns, if hasResult is true. last is the value of its last statement.
	result, last   Value
	hasResult, end bool
	// mayHaveEnded is true after a return under a condition that cannot be worked out.
	mayHaveEnded bool
}

type local struct {
	value      Value
	declaredIn *branch
}

func (r *reader) newFrame(self *instance, c *class) *frame {
	return &frame{reader: r, self: self, class: c, start: r.branch}
}

// inner returns the frame of a lambda.
func (f *frame) inner() *frame {
	inner := f.newFrame(f.self, f.class)
	inner.outer = f
	inner.receiver = f.receiver
	return inner
}

func (f *frame) declare(name string, v Value) {
	if f.locals == nil {
		f.locals = map[string]*local{}
	}
	f.locals[name] = &local{value: v, declaredIn: f.branch}
}

// local returns the local variable of that name, or nil.
func (f *frame) local(name string) *local {
	for ; f != nil; f = f.outer {
		if found := f.locals[name]; found != nil {
			return found
		}
	}
	return nil
}

// runBody follows a method's body, and returns the method's result.
func (f *frame) runBody(m *method) Value {
	defer f.branch.entry.keepUndecided()()
	if m.isExpression {
		return f.evaluate(m.body)
	}
	f.run(m.body)
	return f.result
}

// run follows some statements.
func (f *frame) run(block span) {
	for !block.isEmpty() && !f.end {
		f.runStatement(&block)
		f.branch.entry.undecided = f.branch.entry.undecided || f.mayHaveEnded
	}
}

// runStatement reads a statement, and follows it.
func (f *frame) runStatement(s *span) {
	if f.depth >= deepestNesting {
		f.giveUp(s)
		return
	}
	f.depth++
	defer func() { f.depth-- }()
	f.last = Value{}
	switch s.first() {
	case "{":
		f.run(s.inside("{"))
	case "if":
		f.runIf(s)
	case "try", "finally", "synchronized":
		s.next()
		f.run(s.inside("("))
		f.run(s.inside("{"))
	case "for", "while", "do", "catch", "else":
		s.next()
		f.perhaps(func() {
			f.run(s.inside("("))
			f.runStatement(s)
		})
	case "switch", "when":
		s.next()
		f.run(s.inside("("))
		f.runCases(s.inside("{"))
	case "case", "default":
		s.until(":", "->")
		s.next()
	case "return":
		s.next()
		f.runReturn(s)
	default:
		f.runSimple(s.statement())
	}
}

// giveUp passes over code that is nested too deeply to follow. That code may do anything to the local objects.
func (f *frame) giveUp(s *span) {
	s.rest()
	for _, l := range f.locals {
		f.escape(l.value)
	}
}

// runCases follows each statement of a switch in a branch of its own.
func (f *frame) runCases(cases span) {
	for !cases.isEmpty() {
		f.undecidedly(func() {
			f.losing(func() { f.runStatement(&cases) })
		})
	}
}

func (f *frame) runIf(s *span) {
	s.next()
	condition := s.inside("(")
	test := f.evaluate(condition)
	isNullTest := condition.contains(func(name string) bool { return name == "null" })
	perhapsRunArm := func() { f.perhaps(func() { f.runArm(s) }) }
	runArm := func(taken float64) {
		switch {
		case test.Kind != Flag && isNullTest: // which makes an object on its first use, and is no choice
			perhapsRunArm()
		case test.Kind != Flag:
			f.undecidedly(perhapsRunArm)
		case test.N == taken:
			f.runArm(s)
		case s.first() == "{":
			s.next()
		default: // finding the end of any other statement takes following it
			f.undecidedly(func() {
				f.losing(func() { f.inner().runArm(s) })
			})
		}
	}
	runArm(1)
	if s.accept("else") {
		runArm(0)
	}
	f.escape(f.last) // Kotlin's if has a value, which is not traced
	f.last = Value{}
}

// runArm follows one arm of an if. In Kotlin, no semicolon comes between the first arm and its else.
func (f *frame) runArm(s *span) {
	if !f.class.file.kotlin || s.first() == "{" || s.first() == "if" {
		f.runStatement(s)
		return
	}
	statement := s.statement()
	arm := statement.until("else")
	if !statement.isEmpty() {
		s.from = statement.from
	}
	f.run(arm)
}

func (f *frame) runReturn(s *span) {
	if s.accept("@") { // Kotlin's label
		s.next()
	}
	var v Value
	if !f.class.file.kotlin || !s.startsLine() {
		v = f.evaluate(s.statement())
	}
	if f.hasResult {
		v = f.either(f.result, v)
	}
	f.result = v
	f.hasResult = true
	f.end = f.branch == f.start
	f.mayHaveEnded = f.mayHaveEnded || f.branch.entry.undecided
}

// runSimple follows a declaration of local variables, or an expression.
func (f *frame) runSimple(statement span) {
	s := statement
	f.class.readPrefix(&s)
	isDeclaration := s.accept("val", "var")
	if !isDeclaration && !f.class.file.kotlin {
		typeName := s.typeName()
		isKeyword := typeName == "new" || typeName == "throw" || typeName == "yield" || typeName == "assert"
		isDeclaration = typeName != "" && !isKeyword && isName(s.first()) && s.peek(1) != "("
	}
	if !isDeclaration {
		f.last = f.evaluate(statement)
		return
	}
	for _, declarator := range s.list() {
		name := declarator.next()
		v := Value{Kind: Null}
		if declarator.first() == ":" { // Kotlin's type, or what a loop goes through
			v = Value{}
		}
		declarator.until("=", "by")
		if declarator.next() != "" {
			v = f.evaluate(declarator)
		}
		f.declare(name, v)
	}
}

// assign gives a value to a variable that is named without a qualifier.
func (f *frame) assign(name string, v Value, at span) {
	l := f.local(name)
	in, field := f.visibleField(name)
	switch {
	case l != nil && l.declaredIn == f.branch:
		l.value = v
	case l != nil:
		l.value = f.either(l.value, v)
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
	f.call(owner, Call{Method: setterOf(name), Args: []Value{v}, At: at.place()})
}
