package spring

import (
	"regexp"
	"slices"

	"github.com/pooltop/pooltop/internal/base/limits"
)

var profileToken = regexp.MustCompile(`[()!&|,]|[^\s()!&|,]+`)

// profilesMatch evaluates a profile expression, such as "prod & !(eu | uk)". A comma means or.
func profilesMatch(expression string, active []string) bool {
	parser := profileParser{tokens: profileToken.FindAllString(expression, limits.ConfigNames.Max), active: active}
	return parser.expression()
}

// A profileParser evaluates a profile expression while it consumes the tokens.
type profileParser struct {
	tokens []string
	active []string
}

// next consumes a token. It returns "" at the end.
func (p *profileParser) next() string {
	if len(p.tokens) == 0 {
		return ""
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	return token
}

// expression evaluates operands and operators up to a closing bracket or the end. & binds tighter than |.
func (p *profileParser) expression() bool {
	earlierTermHolds := false
	termHolds := p.operand()
	for operator := p.next(); operator != "" && operator != ")"; operator = p.next() {
		operand := p.operand()
		if operator == "&" {
			termHolds = termHolds && operand
		} else {
			earlierTermHolds = earlierTermHolds || termHolds
			termHolds = operand
		}
	}
	return earlierTermHolds || termHolds
}

func (p *profileParser) operand() bool {
	switch token := p.next(); token {
	case "!":
		return !p.operand()
	case "(":
		return p.expression()
	default:
		return slices.Contains(p.active, token)
	}
}
