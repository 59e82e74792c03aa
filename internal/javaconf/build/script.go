package build

import (
	"strings"

	"github.com/pooltop/pooltop/internal/base/limits"
)

// A statement is a statement of a Gradle script in Groovy or Kotlin, without its comments.
type statement struct {
	// text is what comes before the statement's block, if it has one.
	text  string
	block []statement
}

// A scriptParser splits a script at its line ends, semicolons and braces. It knows nothing else of either language.
type scriptParser struct {
	rest string
	// confused is true if the brackets do not pair up, so that some statements may be missing.
	confused bool
}

// parseScript returns a script's statements, and whether they are surely all of them.
func parseScript(text string) (statements []statement, whole bool) {
	p := scriptParser{rest: text}
	statements = p.block(0)
	return statements, !p.confused && p.rest == ""
}

// block reads statements up to the brace that closes a block, or to the end of the script.
func (p *scriptParser) block(depth int) []statement {
	var statements []statement
	for p.rest != "" {
		text, end := p.statementText()
		s := statement{text: text}
		if end == '{' && depth < limits.ConfigDepth.Max {
			s.block = p.block(depth + 1)
		}
		if s.text != "" || s.block != nil {
			statements = append(statements, s)
		}
		if end == '}' {
			return statements
		}
	}
	p.confused = p.confused || depth > 0
	return statements
}

// statementText reads up to the character that ends a statement, and returns that character too.
func (p *scriptParser) statementText() (text string, end byte) {
	var read strings.Builder
	brackets := 0
	var last byte // the last character that is not a space
	for p.rest != "" {
		c := p.rest[0]
		length := 1
		switch {
		case strings.HasPrefix(p.rest, "//"):
			comment, _, _ := strings.Cut(p.rest, "\n")
			p.rest = p.rest[len(comment):]
			continue
		case strings.HasPrefix(p.rest, "/*"):
			_, p.rest, _ = strings.Cut(p.rest[2:], "*/")
			continue
		case c == '"' || c == '\'':
			length = stringLength(p.rest)
		case c == '(' || c == '[':
			brackets++
		case c == ')' || c == ']':
			brackets = max(brackets-1, 0)
		case brackets == 0 && (c == '{' || c == '}' || c == ';' || c == '\n' && last != ','):
			p.rest = p.rest[1:]
			return strings.TrimSpace(read.String()), c
		}
		if c > ' ' {
			last = c
		}
		read.WriteString(p.rest[:length])
		p.rest = p.rest[length:]
	}
	p.confused = p.confused || brackets > 0
	return strings.TrimSpace(read.String()), 0
}

// stringLength returns the length of the string literal that text begins with. A literal that is not closed ends
// with its line.
func stringLength(text string) int {
	quote := text[0]
	if triple := strings.Repeat(text[:1], 3); strings.HasPrefix(text, triple) {
		_, after, _ := strings.Cut(text[len(triple):], triple)
		return len(text) - len(after)
	}
	inTemplate := false
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n':
			return i
		case c == '\\':
			i++
		case c == '{' && text[i-1] == '$' && quote == '"':
			inTemplate = true
		case c == '}':
			inTemplate = false
		case c == quote && !inTemplate:
			return i + 1
		}
	}
	return len(text)
}

// literals returns the content of each string literal in a statement's text.
func literals(text string) []string {
	var found []string
	for {
		start := strings.IndexAny(text, `"'`)
		if start < 0 {
			return found
		}
		end := start + stringLength(text[start:])
		found = append(found, strings.Trim(text[start:end], text[start:start+1]))
		text = text[end:]
	}
}
