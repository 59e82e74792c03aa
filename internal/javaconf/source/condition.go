package source

import (
	"slices"
	"strings"
)

// A condition is what is known of whether Spring makes a bean. A greater condition overrules a lesser.
type condition uint8

const (
	holds condition = iota
	// likelyHolds is for one of the usualConditions.
	likelyHolds
	// mayHold is for a condition that cannot be worked out.
	mayHold
	fails
)

// usualConditions are about the classpath and the other beans. An application seldom has one that fails.
var usualConditions = strings.Fields(`ConditionalOnMissingBean ConditionalOnBean ConditionalOnClass
	ConditionalOnWebApplication`)

// conditionOf works out the @Profile and the @Conditional annotations of a declaration, and of the classes around it.
func (r *reader) conditionOf(d *declaration) condition {
	worst := holds
	for ; d.owner != nil; d = &d.owner.declaration {
		for _, a := range d.annotations {
			switch name := lastName(a.name); {
			case name == "Profile":
				worst = max(worst, r.profileCondition(r.evaluateAnnotation(d.owner, &a)))
			case name == "ConditionalOnProperty":
				worst = max(worst, r.propertyCondition(r.evaluateAnnotation(d.owner, &a)))
			case slices.Contains(usualConditions, name):
				worst = max(worst, likelyHolds)
			case strings.HasPrefix(name, "Conditional"):
				worst = max(worst, mayHold)
			}
		}
	}
	return worst
}

func (r *reader) profileCondition(a *Call) condition {
	best := fails
	for _, arg := range a.Args {
		for _, profile := range arg.Elements() {
			if profile.Kind != Text {
				best = mayHold
			} else if r.options.Environment.HasProfile(profile.Text) {
				return holds
			}
		}
	}
	return best
}

// propertyCondition follows Boot's OnPropertyCondition.
func (r *reader) propertyCondition(a *Call) condition {
	isText := func(v Value) bool { return v.Kind == Text || v.Kind == Null }
	prefix := a.Named("prefix")
	wanted := a.Named("havingValue")
	worst := holds
	for _, name := range a.Named("", "value", "name").Elements() {
		key := strings.TrimPrefix(strings.TrimSuffix(prefix.Text, ".")+"."+name.Text, ".")
		value := r.options.Environment.Property(key, "String")
		switch {
		case !isText(prefix) || !isText(name) || !isText(wanted) || !isText(value):
			worst = mayHold
		case value.Kind == Null && a.Named("matchIfMissing").N == 0,
			value.Kind == Text && wanted.Text == "" && strings.EqualFold(value.Text, "false"),
			value.Kind == Text && wanted.Text != "" && !strings.EqualFold(value.Text, wanted.Text):
			return fails
		}
	}
	return worst
}

// conditionOfClass returns what is known of whether a class is in use. A class that the methods of beans construct is
// in use as surely as the surest of those beans.
func (r *reader) conditionOfClass(c *class) condition {
	if r.constructedUnder == nil {
		r.constructedUnder = map[*class]condition{}
		for _, m := range r.beanMethods {
			r.noteConstructed(r.beans[m])
		}
	}
	return max(r.conditionOf(&c.declaration), r.constructedUnder[c])
}

// noteConstructed records a bean's condition for each class that the bean constructs, and for their supertypes.
func (r *reader) noteConstructed(b *bean) {
	for s := b.body; !s.isEmpty(); s.from++ {
		if !isClassName(s.first()) || s.peek(1) != "(" && s.peek(1) != "<" {
			continue
		}
		constructed := r.findClass(b.owner, s.first())
		if constructed == nil {
			continue
		}
		for _, c := range r.lineage(constructed) {
			if surest, isKnown := r.constructedUnder[c]; !isKnown || b.condition < surest {
				r.constructedUnder[c] = b.condition
			}
		}
	}
}
