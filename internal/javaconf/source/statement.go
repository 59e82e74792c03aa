package source

// runBody follows a method's body, and returns the method's result.
func (f *frame) runBody(m *method) Value {
	restore := f.branch.entry.saveUndecided()
	defer restore()
	if m.isExpression {
		return f.evaluate(m.body)
	}
	f.run(m.body)
	return f.result
}

// run follows some statements.
func (f *frame) run(block span) {
	for !block.isEmpty() && !f.ended {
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
		f.inNewBranch(func() {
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
		f.runSimpleStatement(s.statement())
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
		f.asUndecided(func() {
			f.asUntraced(func() { f.runStatement(&cases) })
		})
	}
}

// runIf follows the arm that the condition chooses or, if the condition cannot be worked out, both arms.
func (f *frame) runIf(s *span) {
	s.next()
	condition := s.inside("(")
	test := f.evaluate(condition)
	isNullTest := condition.contains(func(name string) bool { return name == "null" })
	runArmInNewBranch := func() { f.inNewBranch(func() { f.runArm(s) }) }
	runArm := func(takenIf bool) {
		switch {
		case test.Kind != Flag && isNullTest: // lazy initialisation, whose object is made sooner or later
			runArmInNewBranch()
		case test.Kind != Flag:
			f.asUndecided(runArmInNewBranch)
		case test.isTrue() == takenIf:
			f.runArm(s)
		case s.first() == "{":
			s.next()
		default: // an arm that is not taken, and has no braces, must be followed to find its end
			f.asUndecided(func() {
				f.asUntraced(func() { f.inner().runArm(s) })
			})
		}
	}
	runArm(true)
	if s.accept("else") {
		runArm(false)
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
		v = f.merge(f.result, v)
	}
	f.result = v
	f.hasResult = true
	f.ended = f.branch == f.start
	f.mayHaveEnded = f.mayHaveEnded || f.branch.entry.undecided
}

// runSimpleStatement follows a declaration of local variables, or an expression.
func (f *frame) runSimpleStatement(statement span) {
	s := statement
	f.class.readModifiers(&s)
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
