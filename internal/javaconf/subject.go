package javaconf

// A Subject is what a row or a finding is about. In JSON it is the text that String returns.
type Subject struct {
	// Kind is the framework's kind of thing, such as hystrix.pool. It is empty for a part of a scenario.
	Kind string
	// Name is empty if an application has only one thing of the kind, such as its Tomcat.
	Name string
}

// AppSubject is the application as a whole.
var AppSubject = Subject{Kind: "app"}

// String returns KIND/NAME, or whichever of the two the subject has.
func (s Subject) String() string {
	if s.Kind == "" || s.Name == "" {
		return s.Kind + s.Name
	}
	return s.Kind + "/" + s.Name
}

// MarshalText returns the text of String.
func (s Subject) MarshalText() ([]byte, error) { return []byte(s.String()), nil }
