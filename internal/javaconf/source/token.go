package source

import (
	"strings"
	"unicode/utf8"
)

// A token is a name, a number, a literal with its quotes, or an operator. Its first character tells which.
type token struct {
	text string
	line int32
	// last is the index of the bracket that closes this token. It is the index of the last token if no bracket does,
	// and the token's own index if the token opens nothing.
	last int32
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || c == '$' || c >= utf8.RuneSelf
}

func isName(text string) bool { return text != "" && (isLetter(text[0]) || text[0] == '`') }

// A tokenizer splits Java or Kotlin into tokens. It takes any text: what is not closed ends with its line or the file.
type tokenizer struct {
	text   string
	kotlin bool
}

// tokenize appends the tokens of a text, whose lines end in \n, to an empty buffer. It leaves out comments.
func tokenize(text string, kotlin bool, buffer []token) []token {
	t := tokenizer{text: text, kotlin: kotlin}
	tokens := buffer[:0]
	line := 1
	for at := 0; at < len(text); {
		if text[at] <= ' ' {
			if text[at] == '\n' {
				line++
			}
			at++
			continue
		}
		end, isComment := t.endOfToken(at)
		if !isComment {
			tokens = append(tokens, token{text: text[at:end], line: int32(line), last: int32(len(tokens))})
		}
		if isComment || text[at] == '"' {
			line += strings.Count(text[at:end], "\n")
		}
		at = end
	}
	pairBrackets(tokens)
	return tokens
}

// pairBrackets passes over a closing bracket of the wrong sort, so that the pairs always nest.
func pairBrackets(tokens []token) {
	const openers, closers = "([{", ")]}"
	var open []int
	for i, t := range tokens {
		switch c := t.text[0]; c {
		case '(', '[', '{':
			open = append(open, i)
			tokens[i].last = int32(len(tokens) - 1)
		case ')', ']', '}':
			innermost := len(open) - 1
			if innermost >= 0 && tokens[open[innermost]].text[0] == openers[strings.IndexByte(closers, c)] {
				tokens[open[innermost]].last = int32(i)
				open = open[:innermost]
			}
		}
	}
}

func (t tokenizer) endOfToken(at int) (end int, isComment bool) {
	rest := t.text[at:]
	switch c := rest[0]; {
	case isLetter(c):
		return t.endOfName(at), false
	case isDigit(c):
		return t.endOfNumber(at), false
	case strings.HasPrefix(rest, "//"):
		return t.endOfLine(at), true
	case strings.HasPrefix(rest, "/*"):
		return t.endOfComment(at), true
	case c == '"' || c == '\'' || c == '`':
		return t.endOfLiteral(at, 0), false
	case len(rest) > 1 && t.isOperator(rest[:2]):
		return at + 2, false
	default:
		return at + 1, false
	}
}

// isOperator reports whether two characters are one token. >> is two tokens, because it may close two lists of types.
func (t tokenizer) isOperator(pair string) bool {
	switch pair {
	case "->", "::", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "<<":
		return true
	case "?.", "?:", "!!", "..":
		return t.kotlin
	default:
		return false
	}
}

func (t tokenizer) endOfName(at int) int {
	for at < len(t.text) && (isLetter(t.text[at]) || isDigit(t.text[at])) {
		at++
	}
	return at
}

// endOfNumber takes a point only before a digit, because Kotlin has 5.seconds and 1..5.
func (t tokenizer) endOfNumber(at int) int {
	at = t.endOfName(at)
	if at+1 < len(t.text) && t.text[at] == '.' && isDigit(t.text[at+1]) {
		return t.endOfName(at + 1)
	}
	return at
}

func (t tokenizer) endOfLine(at int) int {
	if length := strings.IndexByte(t.text[at:], '\n'); length >= 0 {
		return at + length
	}
	return len(t.text)
}

// endOfComment finds the end of a block comment. Kotlin's comments nest, and Java's do not.
func (t tokenizer) endOfComment(at int) int {
	depth := 1
	for at += 2; at+1 < len(t.text); at++ {
		switch pair := t.text[at : at+2]; {
		case pair == "*/" && depth == 1:
			return at + 2
		case pair == "*/":
			depth--
			at++
		case pair == "/*" && t.kotlin:
			depth++
			at++
		}
	}
	return len(t.text)
}

const tripleQuote = `"""`

// endOfLiteral finds the end of a string, a character or a name in backticks. depth counts the Kotlin templates
// around the literal.
func (t tokenizer) endOfLiteral(at, depth int) int {
	quote := t.text[at : at+1]
	if strings.HasPrefix(t.text[at:], tripleQuote) {
		quote = tripleQuote
	}
	isRaw := t.kotlin && quote == tripleQuote
	hasTemplates := t.kotlin && quote[0] == '"' && depth < deepestNesting
	for at += len(quote); at < len(t.text); {
		switch rest := t.text[at:]; {
		case isRaw && strings.HasPrefix(rest, tripleQuote+`"`): // the first quote is still in the string
			at++
		case strings.HasPrefix(rest, quote):
			return at + len(quote)
		case rest[0] == '\n' && quote != tripleQuote:
			return at
		case rest[0] == '\\' && !isRaw && len(rest) > 1 && rest[1] != '\n':
			at += 2
		case hasTemplates && strings.HasPrefix(rest, "${"):
			at = t.endOfTemplate(at+2, depth+1)
		default:
			at++
		}
	}
	return len(t.text)
}

// endOfTemplate finds the end of the code in a Kotlin string's ${...}, which may hold strings of its own.
func (t tokenizer) endOfTemplate(at, depth int) int {
	for braces := 1; at < len(t.text) && braces > 0; {
		switch t.text[at] {
		case '"', '\'':
			at = t.endOfLiteral(at, depth)
			continue
		case '{':
			braces++
		case '}':
			braces--
		}
		at++
	}
	return at
}
