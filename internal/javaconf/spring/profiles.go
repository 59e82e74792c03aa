package spring

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// Profiles is a list of profiles, with the value that gave the list.
type Profiles struct {
	Names []string
	Resolved
}

// A profileChoice is the active profiles, and the default profiles that stand in if none is active.
type profileChoice struct {
	Profiles
	defaults []string
	// activated is true once spring.profiles.active, or the user, has named a profile.
	activated   bool
	assumptions []string
}

func (c *profileChoice) inForce() []string {
	if len(c.Names) > 0 {
		return c.Names
	}
	return c.defaults
}

// chooseProfiles chooses from the documents that need no profile. Any forced profiles replace spring.profiles.active.
// The included profiles are those of every document, and come before the active profiles.
func (l *loader) chooseProfiles(e *Environment, forced []string) *profileChoice {
	c := &profileChoice{Profiles: Profiles{Names: forced}}
	if len(forced) == 0 {
		c.Profiles = e.profilesIn(e.listItems(activeKey))
	}
	c.activated = len(c.Names) > 0
	var included []string
	for _, d := range slices.Backward(e.documents) {
		included = append(included, e.profilesIn(d.items(includeKey)).Names...)
	}
	names := slices.Concat(included, c.Names)
	for _, f := range l.project.Files {
		profile := f.profile()
		if f.Named && profile != "" && len(forced) == 0 && !slices.Contains(names, profile) {
			names = append(names, profile)
			sentence := fmt.Sprintf("The profile %s is active, since you named its file.", profile)
			c.assumptions = append(c.assumptions, sentence)
		}
	}
	defaults := e.profilesIn(e.listItems(defaultKey)).Names
	if len(defaults) == 0 {
		defaults = []string{"default"}
	}
	c.Names = l.expandGroups(e, names)
	c.defaults = l.expandGroups(e, defaults)
	return c
}

// expandGroups returns each profile once, followed by the members of the profile group of its name.
func (l *loader) expandGroups(e *Environment, pending []string) []string {
	expanded := []string{}
	for len(pending) > 0 && len(expanded) < limits.ConfigNames.Max {
		name := pending[0]
		pending = pending[1:]
		if slices.Contains(expanded, name) {
			continue
		}
		expanded = append(expanded, name)
		if !l.legacy {
			pending = append(e.profilesIn(e.listItems(groupKey+"."+name)).Names, pending...)
		}
	}
	return expanded
}

// addLegacyProfiles adds the profiles that the documents of a profile include or activate, as they could before Boot
// 2.4. Such a profile comes after the profile that names it, and so wins. It reports whether it added any.
func (c *profileChoice) addLegacyProfiles(e *Environment) bool {
	before := len(c.Names)
	for _, d := range e.documents {
		if d.file.served || len(c.Names) >= limits.ConfigDepth.Max {
			continue
		}
		named := e.profilesIn(d.items(includeKey)).Names
		if active := e.profilesIn(d.items(activeKey)).Names; !c.activated && len(active) > 0 {
			c.activated = true
			named = append(named, active...)
		}
		for _, name := range slices.Backward(named) {
			if !slices.Contains(c.inForce(), name) {
				names := slices.Clone(c.inForce())
				c.Names = slices.Insert(names, slices.Index(names, e.legacyProfileOf(d))+1, name)
			}
		}
	}
	return len(c.Names) > before
}

// legacyProfileOf returns the active profile for which a document is read before Boot 2.4, or "".
func (e *Environment) legacyProfileOf(d *document) string {
	names := e.profilesIn(d.profileConditions(true)).Names
	for _, profile := range slices.Backward(e.activeProfiles) {
		if slices.Contains(names, profile) {
			return profile
		}
	}
	return d.file.profile()
}

// misplacedProfileKeys reports the keys that choose profiles from a document that itself needs a profile, which stop
// Boot since 2.4. In a conditional document, a list that some higher document replaces is never looked at.
func misplacedProfileKeys(withoutProfiles *Environment, read []*document, forced []string) []javaconf.Finding {
	var found []javaconf.Finding
	for _, d := range read {
		inProfileFile := d.file.profile() != "" || d.file.profileSpecific
		if !inProfileFile && d.profileConditions(false) == nil {
			continue
		}
		for _, key := range []string{includeKey, activeKey, defaultKey} {
			items := d.items(key)
			if items == nil {
				continue
			}
			winners := withoutProfiles.listItems(key)
			replaced := key == activeKey && len(forced) > 0 ||
				winners != nil && (winners[0].At.File != d.file.Path || winners[0].At.Line > items[0].At.Line)
			if inProfileFile || key == includeKey || !replaced {
				found = append(found, javaconf.WillNotStart(javaconf.AppSubject, items[0].At,
					fmt.Sprintf("Since 2.4, Boot refuses %s in a profile's own file or document.", key),
					"Move the key to a document for every profile, or use "+groupKey+"."))
			}
		}
	}
	return found
}

// legacyConditions reports each spring.profiles, which stops Boot 3 even in a document that is not active.
func legacyConditions(read []*document) []javaconf.Finding {
	var found []javaconf.Finding
	for _, d := range read {
		for _, p := range d.profileConditions(true) {
			found = append(found, javaconf.WillNotStart(javaconf.AppSubject, p.At,
				"Boot 3 refuses spring.profiles.",
				"Use "+conditionKey+"."))
		}
	}
	return found
}

// profilesIn returns the profiles in the items of a list, each of which may have several between commas.
func (e *Environment) profilesIn(items []*Property) Profiles {
	var list Profiles
	for _, item := range items {
		list.Resolved = e.Resolve(item)
		if list.Missing != "" {
			break
		}
		list.Names = append(list.Names, splitList(list.Text)...)
	}
	return list
}

func splitList(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }

// listItems returns the items of a list, from the highest document that has the list. Lists are never merged.
func (e *Environment) listItems(key string) []*Property {
	for _, d := range slices.Backward(e.documents) {
		items := d.items(key)
		if len(items) > 0 && !listIndex.MatchString(items[len(items)-1].Key) {
			return items[len(items)-1:] // of a key that comes twice, the last wins
		}
		if len(items) > 0 {
			return items
		}
	}
	return nil
}

// HasProfile reports whether an expression of profiles, as @Profile takes it, holds.
func (e *Environment) HasProfile(expression string) bool {
	return profilesMatch(expression, e.activeProfiles)
}
