package watch

// Traits are what only some formats of thread dump tell of a thread. The zero value tells nothing.
type Traits struct {
	Creator Creator `json:"creator,omitzero"`
	// Unwakeable is true if Go's runtime has proved that nothing can end the goroutine's wait.
	Unwakeable bool `json:"unwakeable,omitzero"`
	// Unlisted is how many more goroutines with the same stack this one stands for, in a profile that
	// counts too many to list. A Pool's Size and Active include them.
	Unlisted int `json:"unlisted,omitzero"`

	// Carrier is true for a platform thread on which a virtual thread is mounted.
	Carrier bool `json:"carrier,omitzero"`
	// Pinned is true for a virtual thread that waits without giving up its carrier.
	Pinned bool `json:"pinned,omitzero"`
	// PinnedBy is the innermost frame that holds a monitor, if the dump says which does.
	PinnedBy Frame `json:"pinned_by,omitzero"`
	// AwaitsClass is the class whose static initialiser a Blocked thread waits for. The snapshot's
	// Locks have that wait as a lock, which the thread that runs the initialiser holds.
	AwaitsClass string `json:"awaits_class,omitzero"`
}

// A Creator is the go statement that started a goroutine.
type Creator struct {
	Frame Frame `json:"frame,omitzero"`
	// ID is that of the goroutine that ran the statement. It is 0 before Go 1.21.
	ID int64 `json:"id,omitzero"`
	// Gone is true if the dump is of the whole process, and has no goroutine with that ID.
	Gone bool `json:"gone,omitzero"`
}
