package spring

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/base/limits"
)

// These keys tie a document to some profiles. Boot 3 refuses the legacy key.
const (
	conditionKey       = "spring.config.activate.on-profile"
	legacyConditionKey = "spring.profiles"
)

// Profiles is a list of profiles, with the value that gave the list.
type Profiles struct {
	Names []string
	Resolved
}

var listIndex = regexp.MustCompile(`\[\d+\]$`)

// profileConditions returns the properties that tie a document to some profiles.
func profileConditions(document []*Property) []*Property {
	var conditions []*Property
	for _, p := range document {
		if p.Text == "" || p.IsEnvVar {
			continue
		}
		list := Property{Key: listIndex.ReplaceAllString(p.Key, "")}
		if list.Matches(conditionKey, true) || list.Matches(legacyConditionKey, true) {
			conditions = append(conditions, p)
		}
	}
	return conditions
}

// IsLegacyCondition reports whether the property ties its document to a profile with spring.profiles, as only Boot 2
// allows.
func (p *Property) IsLegacyCondition() bool {
	return p.Text != "" && !p.IsEnvVar && strings.EqualFold(listIndex.ReplaceAllString(p.Key, ""), legacyConditionKey)
}

// activateProfiles chooses the active profiles. Any forced profiles replace spring.profiles.active.
func (e *Environment) activateProfiles(files []*File, forced []string) {
	e.Profiles = Profiles{Names: forced}
	if len(forced) == 0 {
		e.Profiles = e.profileList("spring.profiles.active")
	}
	names := slices.Concat(e.profileList("spring.profiles.include").Names, e.Profiles.Names)
	for _, f := range files {
		profile := f.profile()
		if f.Named && profile != "" && len(forced) == 0 && !slices.Contains(names, profile) {
			names = append(names, profile)
			e.assume("The profile %s is active, since you named its file.", profile)
		}
	}
	e.Profiles.Names = e.expandGroups(names)

	e.activeProfiles = e.Profiles.Names
	if len(e.activeProfiles) == 0 {
		e.activeProfiles = e.profileList("spring.profiles.default").Names
	}
	if len(e.activeProfiles) == 0 {
		e.activeProfiles = []string{"default"}
	}
}

// expandGroups returns each profile once, followed by the members of the profile group of its name.
func (e *Environment) expandGroups(pending []string) []string {
	expanded := []string{}
	for len(pending) > 0 && len(expanded) < limits.ConfigNames.Max {
		name := pending[0]
		pending = pending[1:]
		if !slices.Contains(expanded, name) {
			expanded = append(expanded, name)
			pending = append(e.profileList("spring.profiles.group."+name).Names, pending...)
		}
	}
	return expanded
}

// profileList reads a list of profiles that is separated by commas, or is written as key[0], key[1] and so on.
func (e *Environment) profileList(key string) Profiles {
	var list Profiles
	for _, item := range e.listItems(key) {
		list.Resolved = e.Resolve(item)
		if list.Missing != "" {
			break
		}
		list.Names = append(list.Names, strings.Fields(strings.ReplaceAll(list.Text, ",", " "))...)
	}
	return list
}

// listItems returns the winning property for key or, if there is none, the winner for each index of key.
func (e *Environment) listItems(key string) []*Property {
	if whole := e.Lookup(key, true); whole != nil {
		return whole[:1]
	}
	var items []*Property
	for {
		found := e.Lookup(fmt.Sprintf("%s[%d]", key, len(items)), true)
		if found == nil {
			break
		}
		items = append(items, found[0])
	}
	if len(items) > 0 && !listIndex.MatchString(items[0].Key) {
		return items[:1]
	}
	return items
}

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
