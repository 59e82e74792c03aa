package source

import (
	"slices"
)

// evaluate returns the value of a span that should hold one expression. If the span holds something else, evaluate
// follows each piece of it, and returns Unknown.
func (f *frame) evaluate(s span) Value {
	v := f.expression(&s)
	if s.isEmpty() {
		return v
	}
	f.escape(v)
	f.asUntraced(func() {
		for !s.isEmpty() {
			start := s.from
			f.escape(f.expression(&s))
			if s.from == start {
				s.next()
			}
		}
	})
	return Value{}
}

func isAssignment(operator string) bool {
	return slices.Contains([]string{"=", "+=", "-=", "*=", "/=", "++", "--"}, operator)
}

// expression reads an expression, and returns its value.
func (f *frame) expression(s *span) Value {
	if f.depth >= deepestNesting {
		f.giveUp(s)
		return Value{}
	}
	f.depth++
	defer func() { f.depth-- }()
	if target := *s; isName(s.first()) && isAssignment(s.peek(1)) {
		name := s.next()
		v := f.assigned(s)
		f.assign(name, v, target)
		return v
	}
	v := f.binary(s, 0)
	if !s.accept("?") {
		return v
	}
	var yes, no Value
	f.asUndecided(func() {
		f.inNewBranch(func() { yes = f.expression(s) })
		s.accept(":")
		f.inNewBranch(func() { no = f.expression(s) })
	})
	switch {
	case v.Kind != Flag || yes.Object != nil || no.Object != nil:
		return f.merge(yes, no)
	case v.isTrue():
		return yes
	default:
		return no
	}
}

// assigned reads an assignment from its operator on, and returns the new value.
func (f *frame) assigned(s *span) Value {
	switch s.next() {
	case "=":
		return f.expression(s)
	case "++", "--":
	default:
		f.expression(s)
	}
	return Value{}
}

// precedence returns how tightly a binary operator binds, or 0 for any other token.
func precedence(operator string) int {
	switch operator {
	case "||", "&&":
		return 1
	case "==", "!=", "<", ">", "<=", ">=":
		return 2
	case "?:":
		return 3
	case "<<", "shl":
		return 4
	case "+", "-":
		return 5
	case "*", "/", "%":
		return 6
	default:
		return 0
	}
}

// binary reads operands that are joined by operators which bind more tightly than some precedence.
func (f *frame) binary(s *span, above int) Value {
	left := f.unary(s)
	for precedence(s.first()) > above {
		operator := s.next()
		right := f.binary(s, precedence(operator))
		switch {
		case operator != "?:":
			left = operate(left, operator, right)
		case left.Kind == Null:
			left = right
		default:
			f.escape(right)
		}
	}
	return left
}

func (f *frame) unary(s *span) Value {
	var operators []string
	for s.first() == "-" || s.first() == "!" {
		operators = append(operators, s.next())
	}
	v := f.postfix(s, f.primary(s))
	for _, operator := range operators {
		switch {
		case operator == "-" && v.IsNumber():
			v.N = -v.N
		case operator == "!" && v.Kind == Flag:
			v.N = 1 - v.N
		default:
			v = Value{}
		}
	}
	return v
}

func (f *frame) primary(s *span) Value {
	switch text := s.first(); {
	case text == "":
		return Value{}
	case isDigit(text[0]):
		return parseNumber(s.next())
	case text[0] == '"':
		return parseString(s.next(), s.file.kotlin)
	case s.peek(1) == "->" && isName(text) && !s.file.kotlin:
		return f.javaLambda(span{file: s.file, from: s.from, to: s.from + 1}, s)
	case text == "(":
		return f.parenthesis(s)
	case text == "{" && s.file.kotlin:
		return f.kotlinLambda(s.inside("{"))
	case text == "{" || text == "[":
		return Value{Kind: List, Items: f.arguments(s.inside(text))}
	case text == "@":
		a := readAnnotation(s)
		return f.construct(a.name, Call{Args: f.arguments(a.args), At: a.at})
	case isName(text):
		return f.word(s)
	default:
		return Value{}
	}
}

// parenthesis reads what begins with a round bracket: an expression, a cast, or a lambda's parameters.
func (f *frame) parenthesis(s *span) Value {
	whole := *s
	inside := s.inside("(")
	if s.file.kotlin {
		return f.evaluate(inside)
	}
	if s.first() == "->" {
		*s = whole
		return f.javaLambda(inside, s)
	}
	rest := inside
	typeName := rest.typeName()
	next := s.first()
	operandFollows := next != "" && (isName(next) && next != "instanceof" || isDigit(next[0]) || next == "(")
	if typeName == "" || !rest.isEmpty() || !operandFollows || f.depth >= deepestNesting {
		return f.evaluate(inside)
	}
	f.depth++
	defer func() { f.depth-- }()
	return convert(f.unary(s), typeName)
}

// word reads what begins with a name or a keyword.
func (f *frame) word(s *span) Value {
	whole := *s
	switch name := s.next(); name {
	case "true", "false":
		return flag(name == "true")
	case "null":
		return Value{Kind: Null}
	case "new":
		return f.newExpression(s)
	case "this", "super":
		f.escape(f.arguments(s.inside("("))...)
		if f.receiver.Kind != Unknown && s.first() != "@" {
			return f.receiver
		}
		if s.accept("@") {
			s.next()
		}
		return f.self.value()
	case "if", "when", "switch", "try":
		*s = whole
		f.asUntraced(func() { f.inner().run(s.rest()) })
		return Value{}
	case "object":
		if s.file.kotlin && s.accept(":") {
			return f.newExpression(s)
		}
		return f.lookUp(name)
	default:
		if call, block, isCall := f.readCall(s, name, whole); isCall {
			return f.callUnqualified(call, block)
		}
		return f.lookUp(name)
	}
}

// readCall reads the arguments after a name, if any follow. block is Kotlin's trailing lambda, which is not yet
// followed. Its file is nil if there is none.
func (f *frame) readCall(s *span, name string, at span) (call Call, block span, isCall bool) {
	if ahead := *s; s.file.kotlin && ahead.skipTypeArguments() && (ahead.first() == "(" || ahead.first() == "{") {
		*s = ahead
	}
	call = Call{Method: name, At: at.place()}
	if s.first() == "(" {
		isCall = true
		call.Args = f.arguments(s.inside("("))
	}
	if s.file.kotlin && s.first() == "{" {
		isCall = true
		block = s.inside("{")
	}
	return call, block, isCall
}

// arguments evaluates a list whose items may have labels, as in Kotlin and in annotations.
func (f *frame) arguments(list span) []Value {
	var args []Value
	for _, item := range list.list() {
		label := ""
		if item.peek(1) == "=" && isName(item.first()) {
			label = item.next()
			item.next()
		}
		arg := f.evaluate(item)
		arg.Label = label
		args = append(args, arg)
	}
	return args
}

// postfix reads the members, calls and casts that follow a value.
func (f *frame) postfix(s *span, v Value) Value {
	for {
		switch {
		case s.accept("!!"):
		case s.first() == "as" && s.file.kotlin:
			s.next()
			s.accept("?")
			s.typeName()
		case s.first() == "[":
			f.arguments(s.inside("["))
			v = Value{}
		case s.first() == "::":
			s.next()
			v = f.methodReference(v, Call{At: s.place(), Method: s.next()})
		case s.accept(".", "?."):
			v = f.selection(s, v)
		default:
			return v
		}
	}
}

// selection reads what follows a dot.
func (f *frame) selection(s *span, owner Value) Value {
	s.skipTypeArguments()
	at := *s
	if !isName(s.first()) {
		return Value{}
	}
	name := s.next()
	if isAssignment(s.first()) {
		v := f.assigned(s)
		f.assignMember(owner, name, v, at)
		return v
	}
	call, block, isCall := f.readCall(s, name, at)
	switch {
	case !isCall:
		return f.member(owner, name, at)
	case block.file == nil:
	case slices.Contains([]string{"apply", "also", "run", "let", "use"}, name):
		return f.scopeFunction(owner, name, block)
	default:
		call.Args = append(call.Args, f.kotlinLambda(block))
	}
	return f.call(owner, call)
}
