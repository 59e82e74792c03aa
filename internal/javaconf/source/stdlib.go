package source

import (
	"math"
	"strconv"
	"strings"
)

// libraryConstant returns the value of a dotted name that the project does not declare.
func libraryConstant(name string) Value {
	switch _, member := splitPackage(name); member {
	case "Integer.MAX_VALUE", "Int.MAX_VALUE":
		return Value{Kind: Integer, N: math.MaxInt32}
	case "Long.MAX_VALUE":
		return Value{Kind: Integer, N: math.MaxInt64}
	case "Duration.ZERO", "Timeout.DISABLED", "Timeout.INFINITE":
		return Value{Kind: Time}
	case "Boolean.TRUE", "Boolean.FALSE":
		return flag(member == "Boolean.TRUE")
	default:
		return Value{Kind: Name, Text: name}
	}
}

// unitMillis has the length of each unit of TimeUnit and ChronoUnit.
var unitMillis = map[string]float64{
	"NANOSECONDS": 1e-6, "NANOS": 1e-6, "MICROSECONDS": 1e-3, "MICROS": 1e-3, "MILLISECONDS": 1, "MILLIS": 1,
	"SECONDS": 1000, "MINUTES": 60_000, "HOURS": 3_600_000, "DAYS": 86_400_000,
}

// InUnit returns the Time that is an amount of a unit, such as TimeUnit.SECONDS.
func InUnit(amount, unit Value) Value {
	millis := unitMillis[lastName(unit.Text)]
	if !amount.IsNumber() || millis == 0 {
		return Value{}
	}
	return derived(Time, amount.N*millis, amount, unit)
}

// callStandardLibrary works out the calls that yield a number or a time. isKnown is false for any other call.
func (f *frame) callStandardLibrary(receiver Value, call Call) (v Value, isKnown bool) {
	class := lastName(receiver.Text)
	switch {
	case call.Method == "availableProcessors":
		f.program.NeedsCPUs = true
		if f.options.CPUs == 0 {
			return Value{}, true
		}
		return Value{Kind: Integer, N: float64(f.options.CPUs)}, true
	case receiver.IsNumber() || receiver.Kind == Time || receiver.Kind == Text:
		return callOnScalar(receiver, call), true
	case receiver.Object.Is("Environment", "ConfigurableEnvironment") && strings.HasSuffix(call.Method, "Property"):
		return f.getProperty(call), true
	case receiver.Kind != Name:
		return Value{}, false
	case unitMillis[class] > 0:
		return callOnScalar(InUnit(call.Arg(0), receiver), Call{Method: call.Method}), true
	case class == "Duration" || class == "Timeout" || class == "TimeValue":
		return f.makeTime(call), true
	case class == "Math" || class == "math" || class == "Integer" || class == "Long":
		return arithmetic(call.Method, call.Args), true
	default:
		return Value{}, false
	}
}

// getProperty follows Environment.getProperty(key[, type][, default]).
func (f *frame) getProperty(call Call) Value {
	if call.Arg(0).Kind != Text {
		return Value{}
	}
	typeName := "String"
	fallback := call.Arg(1)
	if class, isTyped := strings.CutSuffix(fallback.Text, ".class"); isTyped && fallback.Kind == Name {
		typeName = lastName(class)
		fallback = call.Arg(2)
	} else if fallback.Kind != Text && fallback.Kind != Null {
		return Value{}
	}
	if v := f.options.Environment.Property(call.Arg(0).Text, typeName); v.Kind != Null {
		return v
	}
	if fallback.Kind == Null {
		return Value{}
	}
	return fallback
}

// makeTime follows the static methods of Duration, and of HttpClient 5's Timeout.
func (f *frame) makeTime(call Call) Value {
	first := call.Arg(0)
	switch {
	case call.Method == "parse" && first.Kind == Text:
		return f.options.Environment.Resolve(first.Text, "Duration")
	case call.Method == "of" && first.Kind == Time:
		return first
	case call.Method == "of":
		return InUnit(first, call.Arg(1))
	case len(call.Args) == 1:
		return InUnit(first, Value{Text: strings.ToUpper(strings.TrimPrefix(call.Method, "of"))})
	default:
		return Value{}
	}
}

// callOnScalar follows the conversions of a number, a time or a text.
func callOnScalar(v Value, call Call) Value {
	unit := strings.ToUpper(strings.TrimPrefix(strings.TrimPrefix(call.Method, "to"), "get"))
	switch method := call.Method; {
	case v.Kind == Time && unitMillis[unit] > 0:
		return derived(Integer, math.Trunc(v.N/unitMillis[unit]), v, v)
	case v.Kind == Time && method == "toJavaDuration":
		return v
	case method == "toInt" || method == "toLong" || method == "intValue" || method == "longValue":
		return arithmetic("valueOf", []Value{convert(v, "long")})
	case method == "coerceAtLeast":
		return arithmetic("max", []Value{v, call.Arg(0)})
	case method == "coerceAtMost":
		return arithmetic("min", []Value{v, call.Arg(0)})
	default:
		return Value{}
	}
}

// arithmetic follows the static methods of Math, Integer and Long.
func arithmetic(method string, args []Value) Value {
	switch method {
	case "max", "min":
		if len(args) != 2 || !args[0].IsNumber() || !args[1].IsNumber() {
			return Value{}
		}
		if (args[0].N > args[1].N) == (method == "max") {
			return args[0]
		}
		return args[1]
	case "valueOf", "parseInt", "parseLong", "toIntExact":
		if len(args) != 1 {
			return Value{}
		}
		if args[0].Kind == Integer {
			return args[0]
		}
		if n, err := strconv.ParseInt(args[0].Text, 10, 64); err == nil {
			return derived(Integer, float64(n), args[0], args[0])
		}
	}
	return Value{}
}
