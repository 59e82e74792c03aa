package source

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
)

// A span is a run of a file's tokens. Reading from a span shortens it, and an empty span yields "" for ever.
type span struct {
	file     *file
	from, to int
}

func (s *span) isEmpty() bool { return s.from >= s.to }

func (s *span) length() int { return max(s.to-s.from, 0) }

// peek returns the token that is some way ahead.
func (s *span) peek(ahead int) string {
	if s.from+ahead >= s.to {
		return ""
	}
	return s.file.token(s.from + ahead).text
}

func (s *span) first() string { return s.peek(0) }

// place returns the line of the first token.
func (s *span) place() javaconf.Place {
	if s.isEmpty() {
		return javaconf.Place{}
	}
	return javaconf.Place{File: s.file.path, Line: int(s.file.token(s.from).line)}
}

// startsLine reports whether the first token is the first of its line.
func (s *span) startsLine() bool {
	return !s.isEmpty() && s.from > 0 && s.file.token(s.from-1).line < s.file.token(s.from).line
}

// next reads a token. If the token opens a bracket, next reads on to the bracket's end.
func (s *span) next() string {
	if s.isEmpty() {
		return ""
	}
	t := s.file.token(s.from)
	s.from = min(int(t.last)+1, s.to)
	return t.text
}

// accept reads the first token if it is one of those wanted.
func (s *span) accept(wanted ...string) bool {
	found := slices.Contains(wanted, s.first())
	if found {
		s.next()
	}
	return found
}

// inside reads a pair of brackets, and returns what is between them. If the span does not begin with that opening
// bracket, inside reads nothing, and returns an empty span.
func (s *span) inside(opening string) span {
	if s.first() != opening {
		return span{file: s.file}
	}
	start := s.from + 1
	s.next()
	return span{file: s.file, from: start, to: s.from - 1}
}

// until reads up to the first of some tokens that is outside brackets, and returns what it has read.
func (s *span) until(stops ...string) span {
	start := s.from
	for !s.isEmpty() && !slices.Contains(stops, s.first()) {
		s.next()
	}
	return span{file: s.file, from: start, to: s.from}
}

// rest reads all that is left.
func (s *span) rest() span {
	all := *s
	s.from = s.to
	return all
}

// list reads the items of a list of arguments or parameters. A comma between type arguments ends no item.
func (s *span) list() []span {
	var items []span
	for !s.isEmpty() {
		start := s.from
		for !s.isEmpty() && s.first() != "," {
			if !s.skipTypeArguments() {
				s.next()
			}
		}
		items = append(items, span{file: s.file, from: start, to: s.from})
		s.next()
	}
	return items
}

// statement reads up to the end of a simple statement, and returns the statement without its semicolon.
func (s *span) statement() span {
	start := s.from
	for !s.isEmpty() && s.first() != ";" {
		previous := s.next()
		if s.file.kotlin && s.startsLine() && !continues(previous, s.first()) {
			break
		}
	}
	statement := span{file: s.file, from: start, to: s.from}
	s.accept(";")
	return statement
}

// continues reports whether a Kotlin statement goes on over the line end between two tokens.
func continues(before, after string) bool {
	switch before {
	case "=", "+", "-", "*", "/", "%", ".", "?.", "?:", "&&", "||", ",", "->", ":", "==", "!=", "else":
		return true
	}
	switch after {
	case ".", "?.", "?:", "&&", "||", "as", "else", "catch", "finally":
		return true
	}
	return false
}

// skipTypeArguments reads a list such as <K, List<V>>. It reads nothing, and returns false, if the span begins with
// anything else, such as a comparison.
func (s *span) skipTypeArguments() bool {
	const longest = 100 // tokens, which keeps a run of < from taking quadratic time
	if s.first() != "<" {
		return false
	}
	ahead := *s
	depth := 0
	for range longest {
		switch text := ahead.next(); text {
		case "<":
			depth++
		case ">":
			depth--
		case ",", ".", "?", "*", "[", "&", "@", ":":
		default:
			if !isName(text) {
				return false
			}
		}
		if depth == 0 {
			*s = ahead
			return true
		}
	}
	return false
}

// dottedName reads a name such as java.time.Duration. It returns "" if the span does not begin with a name.
func (s *span) dottedName() string {
	if !isName(s.first()) {
		return ""
	}
	if s.peek(1) != "." {
		return s.next()
	}
	words := []string{s.next()}
	for s.first() == "." && isName(s.peek(1)) {
		s.next()
		words = append(words, s.next())
	}
	return strings.Join(words, ".")
}

// typeName reads a type, and returns its name without type arguments. The name of an array's type ends in [].
func (s *span) typeName() string {
	name := s.dottedName()
	if name == "" {
		return ""
	}
	s.skipTypeArguments()
	for s.first() == "[" && s.peek(1) == "]" {
		s.next()
		name = strings.TrimSuffix(name, "[]") + "[]"
	}
	if s.file.kotlin {
		s.accept("?")
	}
	return name
}

// contains reports whether any token passes a test, at any depth of brackets.
func (s *span) contains(test func(string) bool) bool {
	for i := s.from; i < s.to; i++ {
		if test(s.file.token(i).text) {
			return true
		}
	}
	return false
}
