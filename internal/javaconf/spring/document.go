package spring

import (
	"regexp"
	"slices"
	"strings"
)

// These keys decide which documents are read.
const (
	conditionKey = "spring.config.activate.on-profile"
	platformKey  = "spring.config.activate.on-cloud-platform"
	// legacyConditionKey is the only condition before Boot 2.4, and Boot 3 refuses it.
	legacyConditionKey = "spring.profiles"

	activeKey  = "spring.profiles.active"
	includeKey = "spring.profiles.include"
	defaultKey = "spring.profiles.default"
	groupKey   = "spring.profiles.group"

	importKey             = "spring.config.import"
	locationKey           = "spring.config.location"
	additionalLocationKey = "spring.config.additional-location"
)

// A document is one of the documents of a file.
type document struct {
	file       *File
	properties []*Property
	// controls are the properties under spring.profiles and spring.config.
	controls []*Property
}

func newDocument(f *File, properties []*Property) *document {
	d := &document{file: f, properties: properties}
	for _, p := range properties {
		key := Normalise(p.Key)
		if strings.HasPrefix(key, "springprofiles") || strings.HasPrefix(key, "springconfig") {
			d.controls = append(d.controls, p)
		}
	}
	return d
}

var listIndex = regexp.MustCompile(`(\[\d+\]|_\d+_?)$`)

// items returns the properties that give one of the keys above a value, as a whole or as the items of a list.
func (d *document) items(key string) []*Property {
	var items []*Property
	for _, p := range d.controls {
		list := *p
		list.Key = listIndex.ReplaceAllString(p.Key, "")
		if p.Text != "" && list.Matches(key, Relaxed) {
			items = append(items, p)
		}
	}
	return items
}

// profileConditions returns the properties that tie the document to some profiles.
func (d *document) profileConditions(legacy bool) []*Property {
	switch {
	case d.file.format == envFormat:
		return nil
	case legacy:
		return d.items(legacyConditionKey)
	default:
		return slices.Concat(d.items(conditionKey), d.items(legacyConditionKey))
	}
}

// needsConfigData reports whether the document has a key that only Boot 2.4 and later understand.
func (d *document) needsConfigData() bool {
	isGroup := func(p *Property) bool { return strings.HasPrefix(Normalise(p.Key), Normalise(groupKey)) }
	return slices.Concat(d.items(conditionKey), d.items(platformKey), d.items(importKey)) != nil ||
		slices.ContainsFunc(d.controls, isGroup)
}

// needsLegacyRules reports whether the document has a key that Boot 2.4 or Boot 3 refuses where it stands.
func (d *document) needsLegacyRules() bool {
	return d.profileConditions(true) != nil ||
		d.file.profile() != "" && slices.Concat(d.items(includeKey), d.items(activeKey)) != nil
}

// IsLegacyCondition reports whether the property ties its document to a profile with spring.profiles, as only Boot 2
// allows.
func (p *Property) IsLegacyCondition() bool {
	return p.Text != "" && !p.IsEnvVar && strings.EqualFold(listIndex.ReplaceAllString(p.Key, ""), legacyConditionKey)
}
