package frameworks

import (
	"strconv"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/source"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// codeEnvironment gives the code the application's properties and profiles.
type codeEnvironment struct{ *spring.Environment }

func (e codeEnvironment) Resolve(text, typeName string) source.Value {
	resolved := e.Environment.Resolve(&spring.Property{Text: text})
	v := asType(resolved, typeName)
	if resolved.At != (javaconf.Place{}) {
		name, _, _ := strings.Cut(strings.Trim(text, "${}"), ":")
		v.Setting = javaconf.Setting{Key: name, At: resolved.At}
	}
	return v
}

func (e codeEnvironment) Property(key, typeName string) source.Value {
	found := e.Lookup(key, spring.Relaxed)
	if found == nil {
		return source.Value{Kind: source.Null}
	}
	resolved := e.Environment.Resolve(found[0])
	v := asType(resolved, typeName)
	v.Setting = javaconf.Setting{Key: found[0].Key, At: resolved.At}
	return v
}

// bootGetters returns the values that code finds in Boot's TaskExecutionProperties and TaskSchedulingProperties.
func bootGetters(env *spring.Environment) map[string]source.Value {
	getters := map[string]source.Value{}
	classes := map[string]*table{"TaskExecutionProperties": bootExecutor, "TaskSchedulingProperties": bootScheduler}
	for class, t := range classes {
		for _, k := range t.keys {
			typeName := k.unit.javaType
			v := codeEnvironment{env}.Property(t.blocks[0]+"."+k.name, typeName)
			if v.Kind == source.Null {
				written := strings.Replace(k.defaultText, unbounded, strconv.Itoa(noLimit), 1)
				v = asType(spring.Resolved{Text: written}, typeName)
				v.IsDefault = true
			}
			getters[class+"."+spring.Normalise(k.name)] = v
		}
	}
	return getters
}

// javaTypes has how Spring converts a text to each of the types that a setting may have.
var javaTypes = map[string]struct {
	unit unit
	kind source.Kind
}{
	"int":      {count, source.Integer},
	"integer":  {count, source.Integer},
	"long":     {count, source.Integer},
	"short":    {count, source.Integer},
	"double":   {fraction, source.Real},
	"float":    {fraction, source.Real},
	"boolean":  {flag, source.Flag},
	"duration": {duration, source.Time},
	"string":   {text, source.Text},
	"timeunit": {text, source.Text},
}

func asType(resolved spring.Resolved, typeName string) source.Value {
	javaType, isKnown := javaTypes[strings.ToLower(typeName)]
	if !isKnown || resolved.Missing != "" {
		return source.Value{}
	}
	v, valid := javaType.unit.convert(resolved)
	if !valid {
		return source.Value{}
	}
	if v.N == javaconf.Unbounded {
		v.N = noLimit
	}
	return source.Value{Kind: javaType.kind, N: v.N, Text: v.Word}
}
