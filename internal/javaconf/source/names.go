package source

import (
	"slices"
	"strings"
)

// index makes a file's classes, beans and top-level members known to the other files.
func (r *reader) index(f *file) {
	for name := range f.top.nested {
		r.declaredIn[f.packageName+"."+name] = f.top
	}
	for name := range f.top.fieldsByName {
		r.declaredIn[f.packageName+"."+name] = f.top
	}
	for name := range f.top.methodsByName {
		r.declaredIn[f.packageName+"."+name] = f.top
	}
	for _, c := range f.classes {
		for _, supertype := range c.supertypes {
			r.referredTo[lastName(supertype)] = true
		}
		if c.annotation("ConfigurationProperties") != nil {
			r.bound = append(r.bound, &c.declaration)
		}
		for _, m := range c.methods {
			if name := lastName(m.name); name != m.name {
				r.extensions[name] = append(r.extensions[name], m)
			}
			if m.annotation("Bean") != nil {
				r.beanMethods = append(r.beanMethods, m)
			}
			if m.annotation("ConfigurationProperties") != nil {
				r.bound = append(r.bound, &m.declaration)
			}
		}
	}
}

// isClassName goes by the convention that a class's name begins with a capital, and is not all capitals.
func isClassName(name string) bool {
	return name != "" && 'A' <= name[0] && name[0] <= 'Z' && strings.ToUpper(name) != name
}

// splitPackage splits a name such as okhttp3.OkHttpClient.Builder before its first word that has a capital first.
func splitPackage(name string) (packageName, className string) {
	for i := range len(name) {
		if 'A' <= name[i] && name[i] <= 'Z' && (i == 0 || name[i-1] == '.') {
			return name[:max(i-1, 0)], name[i:]
		}
	}
	return name, ""
}

// qualifiedClass returns the project's class that has a qualified name, or nil.
func (r *reader) qualifiedClass(name string) *class {
	packageName, className := splitPackage(name)
	outermost, _, _ := strings.Cut(className, ".")
	c := r.declaredIn[packageName+"."+outermost]
	for word := range strings.SplitSeq(className, ".") {
		if c != nil && word != "Companion" {
			c = c.nested[word]
		}
	}
	return c
}

// importedScopes returns the classes, and the top levels of files, from which a file may import a simple name.
func (r *reader) importedScopes(f *file, name string) []*class {
	holder := func(qualifier string) *class {
		if top := r.declaredIn[qualifier+"."+name]; top != nil {
			return top
		}
		return r.qualifiedClass(qualifier)
	}
	qualifiers := append([]string{f.packageName}, f.wildcards...)
	if imported, found := f.imports[name]; found {
		qualifiers = []string{strings.TrimSuffix(imported, "."+name)}
	}
	var holders []*class
	for _, qualifier := range qualifiers {
		if c := holder(qualifier); c != nil {
			holders = append(holders, c)
		}
	}
	return holders
}

// findClass returns the project's class that a type's name means inside a class, or nil.
func (r *reader) findClass(from *class, name string) *class {
	outermost, rest, isDotted := strings.Cut(name, ".")
	var found *class
	for around := from; around != nil && found == nil; around = around.owner {
		found = around.nested[outermost]
	}
	if found == nil {
		for _, holder := range slices.Backward(r.importedScopes(from.file, outermost)) {
			if c := holder.nested[outermost]; c != nil {
				found = c
			}
		}
	}
	if !isDotted {
		return found
	}
	if found == nil {
		return r.qualifiedClass(name)
	}
	for word := range strings.SplitSeq(rest, ".") {
		if found != nil {
			found = found.nested[word]
		}
	}
	return found
}

// lineage returns a class, and then its supertypes in the project.
func (r *reader) lineage(c *class) []*class {
	const mostSupertypes = 32
	if known := r.lineages[c]; known != nil {
		return known
	}
	all := []*class{c}
	for i := 0; i < len(all); i++ {
		for _, name := range all[i].supertypes {
			super := r.findClass(all[i], name)
			if super != nil && len(all) < mostSupertypes && !slices.Contains(all, super) {
				all = append(all, super)
			}
		}
	}
	r.lineages[c] = all
	return all
}

// findField returns a field of a class or of its supertypes, or nil.
func (r *reader) findField(c *class, name string) *variable {
	for _, owner := range r.lineage(c) {
		if field := owner.fieldsByName[name]; field != nil {
			return field
		}
	}
	return nil
}

// findMethod returns the method of a class or of its supertypes that takes some number of arguments. found is true,
// and m is nil, if there are several such methods.
func (r *reader) findMethod(c *class, name string, args int) (m *method, found bool) {
	for _, owner := range r.lineage(c) {
		for _, candidate := range owner.methodsByName[name] {
			takes := len(candidate.parameters)
			if takes != args && (takes < args || !owner.file.kotlin) { // Kotlin's parameters may have defaults
				continue
			}
			if m != nil {
				return nil, true
			}
			m = candidate
		}
		if m != nil {
			return m, true
		}
	}
	return nil, false
}

// libraryClass returns an Object's Class and Packages for a class that the project does not declare.
func (f *file) libraryClass(name string) (className string, packages []string) {
	outermost, _, _ := strings.Cut(name, ".")
	if imported, found := f.imports[outermost]; found {
		name = imported + strings.TrimPrefix(name, outermost)
	}
	packageName, className := splitPackage(name)
	packages = f.wildcards
	if packageName != "" {
		packages = []string{packageName}
	}
	return strings.TrimSuffix(className, ".Builder"), packages
}
