package frameworks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/source"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// bindObject is bindBean for an object that code makes. A key's value comes from the object's
// @ConfigurationProperties, or else from the last call of its setter, or of the builder's method of that name.
func (c *config) bindObject(t *table, subject javaconf.Subject, o *source.Object) values {
	bound := values{}
	for _, k := range t.keys {
		v := k.defaultValue()
		v.At = o.Origin().At
		if call := lastSetter(o, k.name); call != nil {
			v = c.valueOfCall(call, k.unit)
		} else if o.Escaped {
			v.Known = false
		}
		if found := c.env.Lookup(o.Prefix+"."+k.name, spring.Relaxed); o.Prefix != "" && found != nil {
			v = c.valueOf(t, k, subject, found[:1])
		}
		v.Key = k.name
		bound[k.field] = v
	}
	return bound
}

func lastSetter(o *source.Object, property string) *source.Call {
	property = spring.Normalise(property)
	for i, call := range slices.Backward(o.Calls) {
		if len(call.Args) > 0 && strings.TrimPrefix(strings.ToLower(call.Method), "set") == property {
			return &o.Calls[i]
		}
	}
	return nil
}

// valueOfCall returns the value that a setter is given. A second argument is the unit of the first.
func (c *config) valueOfCall(call *source.Call, u unit) javaconf.Value {
	if len(call.Args) == 2 {
		return c.valueInCode(call, source.InUnit(call.Args[0], call.Args[1]), u)
	}
	return c.valueInCode(call, call.Arg(0), u)
}

// valueInCode returns the setting that one of a call's arguments gives. Its line is that of the property behind the
// argument, if there is such a property, and otherwise the call's.
func (c *config) valueInCode(call *source.Call, arg source.Value, u unit) javaconf.Value {
	v := javaconf.Value{
		N:          arg.N,
		Provenance: javaconf.Written,
		At:         cmp.Or(arg.Setting.At, call.At),
		WrittenKey: cmp.Or(arg.Setting.Key, call.Method),
		Key:        call.Method,
	}
	switch {
	case call.Uncertain:
	case arg.Kind == source.Integer && arg.N >= noLimit:
		v.N = javaconf.Unbounded
		v.Known = true
	case arg.Kind == source.Integer:
		v.N *= cmp.Or(u.millis, 1)
		v.Known = true
	case arg.Kind == source.Time || arg.Kind == source.Flag:
		v.Known = true
	case arg.Kind == source.Text && u.javaType == text.javaType:
		v.Word = arg.Text
		v.Known = true
	}
	if !v.Known {
		v.N = 0
	}
	if arg.IsDefault {
		v.Provenance = javaconf.Default
		return v
	}
	c.report.noteWritten(v.Setting())
	return v
}
