package source

import "slices"

// noteClassLiteral records the class of an X.class or an X::class that ends at an index of a file's tokens.
func (r *reader) noteClassLiteral(tokens []token, end int) {
	if end >= 2 && (tokens[end-1].text == "." || tokens[end-1].text == "::") {
		r.referredTo[tokens[end-2].text] = true
	}
}

// mayBeUnregistered reports whether nothing in the code makes Spring read a class's @Bean methods, as when its
// @Configuration is commented out. XML or a list of auto-configurations may still name such a class.
func (r *reader) mayBeUnregistered(c *class) bool {
	for ; c.owner != nil; c = c.owner {
		isAnnotated := slices.ContainsFunc(c.annotations, func(a annotation) bool {
			return !slices.Contains(inertAnnotations, lastName(a.name))
		})
		if isAnnotated || r.referredTo[c.name] {
			return false
		}
	}
	return true
}

// inertAnnotations are common on a class, and do not register it. Any other may be a stereotype.
var inertAnnotations = []string{
	"Slf4j", "Log4j2", "Data", "RequiredArgsConstructor", "AllArgsConstructor", "Deprecated", "SuppressWarnings",
	"EnableAsync", "EnableScheduling",
}
