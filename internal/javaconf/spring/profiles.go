package spring

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/base/limits"
)

const (
	conditionKey       = "spring.config.activate.on-profile"
	legacyConditionKey = "spring.profiles"
)

// condition returns the properties that tie a document to some profiles.
func condition(document []*Property) (found []*Property) {
	for _, p := range document {
		item := Property{Key: listIndex.ReplaceAllString(p.Key, "")}
		if p.Text != "" && !p.Variable && (item.Answers(conditionKey, true) || item.Answers(legacyConditionKey, true)) {
			found = append(found, p)
		}
	}
	return found
}

var listIndex = regexp.MustCompile(`\[\d+\]$`)

// IsLegacyCondition reports whether it ties its document to a profile as only Boot 2 allows.
func (p *Property) IsLegacyCondition() bool {
	return p.Text != "" && !p.Variable && strings.EqualFold(listIndex.ReplaceAllString(p.Key, ""), legacyConditionKey)
}

// activate chooses the profiles from the documents that need none.
func (e *Environment) activate(files []*File, forced []string) {
	e.Profiles = Profiles{Names: forced}
	if len(forced) == 0 {
		e.Profiles = e.list("spring.profiles.active")
	}
	names := slices.Concat(e.list("spring.profiles.include").Names, e.Profiles.Names)
	for _, f := range files {
		if profile := f.profile(); f.Named && profile != "" && len(forced) == 0 && !slices.Contains(names, profile) {
			names = append(names, profile)
			e.Assumptions = append(e.Assumptions, fmt.Sprintf("The profile %s is active, since you named its file.", profile))
		}
	}
	e.Profiles.Names = []string{}
	for len(names) > 0 && len(e.Profiles.Names) < limits.ConfigNames.Max {
		name := names[0]
		if names = names[1:]; !slices.Contains(e.Profiles.Names, name) {
			e.Profiles.Names = append(e.Profiles.Names, name)
			names = append(e.list("spring.profiles.group."+name).Names, names...)
		}
	}
	if e.active = e.Profiles.Names; len(e.active) == 0 {
		if e.active = e.list("spring.profiles.default").Names; len(e.active) == 0 {
			e.active = []string{"default"}
		}
	}
}

// Profiles is a list of them, and the value that gave it.
type Profiles struct {
	Names []string
	Resolved
}

// list reads one that is separated by commas, or written as items.
func (e *Environment) list(key string) (list Profiles) {
	items := e.Lookup(key, true)
	for i := 0; len(items) == i; i++ {
		if found := e.Lookup(fmt.Sprintf("%s[%d]", key, i), true); found != nil {
			items = append(items, found[0])
		}
	}
	if len(items) > 0 && !listIndex.MatchString(items[0].Key) {
		items = items[:1]
	}
	for _, p := range items {
		if list.Resolved = e.Resolve(p); list.Missing != "" {
			break
		}
		list.Names = append(list.Names, strings.Fields(strings.ReplaceAll(list.Text, ",", " "))...)
	}
	return list
}

var profileToken = regexp.MustCompile(`[()!&|,]|[^\s()!&|,]+`)

// accepts evaluates an expression such as "prod & !(eu | uk)". A comma means or.
func (e *Environment) accepts(expression string) bool {
	tokens := profileToken.FindAllString(expression, limits.ConfigNames.Max)
	next := func() (token string) {
		if len(tokens) > 0 {
			token, tokens = tokens[0], tokens[1:]
		}
		return token
	}
	var group, operand func() bool
	operand = func() bool {
		switch token := next(); token {
		case "!":
			return !operand()
		case "(":
			return group()
		default:
			return slices.Contains(e.active, token)
		}
	}
	group = func() bool {
		earlier, holds := false, operand()
		for operator := next(); operator != "" && operator != ")"; operator = next() {
			if right := operand(); operator == "&" {
				holds = holds && right
			} else {
				earlier, holds = earlier || holds, right
			}
		}
		return earlier || holds
	}
	return group()
}
