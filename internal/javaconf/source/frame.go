package source

// A frame is one run of a method or a lambda.
type frame struct {
	*reader
	// self is the instance that the code runs on, and class is the class in which the code is written.
	self  *instance
	class *class
	// outer is the frame around a lambda, or nil.
	outer  *frame
	locals map[string]*local
	// receiver is the object whose members need no qualifier, as inside Kotlin's apply, or Unknown.
	receiver Value

	// start is the branch in which the frame began. A return from there ends the frame.
	start *branch
	// result is what the frame returns, if hasResult is true.
	result    Value
	hasResult bool
	// last is the value of the latest statement, which a Kotlin lambda returns.
	last Value
	// ended is true after a return that is sure to be reached.
	ended bool
	// mayHaveEnded is true after a return under a condition that cannot be worked out.
	mayHaveEnded bool
}

type local struct {
	value      Value
	declaredIn *branch
}

func (r *reader) newFrame(self *instance, c *class) *frame {
	return &frame{reader: r, self: self, class: c, start: r.branch}
}

// inner returns the frame of a lambda.
func (f *frame) inner() *frame {
	inner := f.newFrame(f.self, f.class)
	inner.outer = f
	inner.receiver = f.receiver
	return inner
}

func (f *frame) declare(name string, v Value) {
	if f.locals == nil {
		f.locals = map[string]*local{}
	}
	f.locals[name] = &local{value: v, declaredIn: f.branch}
}

// local returns the local variable of that name, or nil.
func (f *frame) local(name string) *local {
	for ; f != nil; f = f.outer {
		if found := f.locals[name]; found != nil {
			return found
		}
	}
	return nil
}
