package source

// An entry is a piece of code that is followed with no caller: a bean's method, any other method, or the setting up
// of a class.
type entry struct {
	// name and scope are those of the objects that the entry makes.
	name  string
	scope Scope
	// class is nil for a bean's method.
	class *class
	// method is set for an ordinary method, whose arguments are unknown.
	method *method
	// budget is how many more tokens of other methods may be followed. It keeps the time in step with the code's size.
	budget int
	// annotations are those on the entry's method and class. Their Uses are filled in as the entry is followed.
	annotations []*Annotation
	// undecided is true while the code at hand runs only under a condition that cannot be worked out.
	undecided bool
}

const entryBudget = 4000

// A branch is a stretch of an entry whose statements are all run, or none. Branches are told apart by their addresses.
type branch struct{ entry *entry }

// within runs some code in a branch.
func (r *reader) within(b *branch, run func()) {
	outer := r.branch
	r.branch = b
	run()
	r.branch = outer
}

// inNewBranch runs code that may be skipped, repeated or put off. Its calls on older objects are Uncertain.
func (r *reader) inNewBranch(run func()) { r.within(&branch{entry: r.branch.entry}, run) }

// asUndecided runs one alternative of a choice that cannot be worked out. The objects that it makes are Undecided.
func (r *reader) asUndecided(run func()) {
	restore := r.branch.entry.saveUndecided()
	defer restore()
	r.branch.entry.undecided = true
	run()
}

// saveUndecided returns a function that puts undecided back as it is now.
func (e *entry) saveUndecided() (restore func()) {
	before := e.undecided
	return func() { e.undecided = before }
}

// asUntraced runs code whose result cannot be traced, so that the objects which it makes escape.
func (r *reader) asUntraced(run func()) {
	before := len(r.made)
	r.inNewBranch(run)
	for _, o := range r.made[before:] {
		r.escape(reference(o))
	}
}

// escape marks the objects in some values as handed to code that is not followed. That matters only while an object
// is being set up: later, it is handed over to be used.
func (r *reader) escape(values ...Value) {
	for _, v := range values {
		if v.Object != nil && v.Object.madeIn.entry == r.branch.entry {
			v.Object.Escaped = true
		}
	}
}

// merge returns the value of a variable that has one of two values. Unless the values are equal, or one is null and the
// other an object, the result is Unknown, and their objects escape.
func (r *reader) merge(a, b Value) Value {
	switch {
	case a.equals(b) || b.Kind == Null && a.Object != nil:
		return a
	case a.Kind == Null && b.Object != nil:
		return b
	}
	for _, v := range []Value{a, b} {
		if v.Object != nil {
			v.Object.Escaped = true
		}
	}
	return Value{}
}
