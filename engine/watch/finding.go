package watch

// A Finding is something wrong, in plain words.
type Finding struct {
	ID      FindingID `json:"id"`
	Subject Subject   `json:"subject"`
	// Why is the evidence.
	Why   string `json:"why"`
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
	// Certainty is how sure the cause is. It is empty if the source knows outright, as an engine does.
	Certainty Certainty `json:"certainty,omitzero"`
	// Confirm says what would settle a finding that is not certain, such as "Take a second dump in 5 s."
	Confirm string `json:"confirm,omitzero"`
	// Setting is the path of the setting to change, if there is one, and Try is a value for that setting.
	Setting Path   `json:"setting"`
	Try     string `json:"try"`
	// Members names the threads that the finding is about, if it is about certain threads.
	Members []string `json:"members,omitzero"`
	// Chain is the path of the trouble, if it comes from elsewhere. Each link waits for the next, and the last is the
	// cause: svc, hikari, db.
	Chain []Subject `json:"chain,omitzero"`
	// Fixes are the changes that helped when they were tried from the start of the run, best first.
	Fixes []TriedFix `json:"fixes,omitzero"`
}

// Root returns the cause at the end of the finding's chain or, if there is no chain, the finding's subject.
func (f *Finding) Root() Subject {
	if len(f.Chain) == 0 {
		return f.Subject
	}
	return f.Chain[len(f.Chain)-1]
}

// Certainty is how sure a finding is that was inferred from outside a process.
type Certainty string

// The degrees of certainty.
const (
	Certain  Certainty = "certain"  // the source proves it
	Likely   Certainty = "likely"   // a healthy process would rarely look so
	Possible Certainty = "possible" // a healthy process can look so for a moment
)

// A Doubt is something seen in a snapshot that may or may not be wrong.
type Doubt struct {
	Seen string `json:"seen"`
	// Unknown says what cannot be told from the snapshot, and what would tell.
	Unknown string `json:"unknown"`
}

// A TriedFix is a change of settings that made a copy of a run go better.
type TriedFix struct {
	Changes []Change `json:"changes"`
	// Summary gives the old and the new values, such as "hikari.max 10 → 30".
	Summary string `json:"summary"`
	// Effect gives the figures without and with the changes, such as "failed 1,026 → 853, wasted 5m26s → 4m10s".
	Effect string `json:"effect"`
}

// A FindingID names a kind of finding, such as "deadlock".
type FindingID string

// A Subject is the thing that a finding is about. In JSON it is the text that String returns.
type Subject struct {
	Kind SubjectKind
	// Name is the thing's name. For a WorkerSubject or a SlotSubject, it is the name of the pool.
	Name string
}

// A SubjectKind is what kind of thing a Subject is.
type SubjectKind uint8

// The kinds of subject.
const (
	// UnknownSubject is the kind of a Subject that was read from JSON, which has only its text.
	UnknownSubject SubjectKind = iota
	PoolSubject
	// WorkerSubject is any one worker of a thread pool, and SlotSubject any one slot of a borrow pool.
	WorkerSubject
	SlotSubject
	LockSubject
	ThreadSubject
	CommandSubject
	BackendSubject
	LoadSubject
	LoaderSubject
	ProcessSubject
	// InstanceSubject is one process of a fleet.
	InstanceSubject
)

// String returns the subject as reports show it.
func (s Subject) String() string {
	switch s.Kind {
	case WorkerSubject:
		return "a worker of " + s.Name
	case SlotSubject:
		return "a slot of " + s.Name
	default:
		return s.Name
	}
}

// MarshalText returns the text of String.
func (s Subject) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText makes s an UnknownSubject whose name is the whole text.
func (s *Subject) UnmarshalText(text []byte) error {
	*s = Subject{Name: string(text)}
	return nil
}
