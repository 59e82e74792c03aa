// Package limits names every bound on input and on a run, each as a [Limit]. Whatever reads input or starts work
// checks its own. docs/limits.md lists them for users.
package limits

import "fmt"

// A Limit is the most of something that pooltop accepts. It is also the error
// for going past it.
type Limit struct {
	Max int // 0 if the system sets it
	Of  string
}

func (l Limit) Error() string {
	if l.Max == 0 {
		return fmt.Sprintf("the system's limit of %s exceeded", l.Of)
	}
	return fmt.Sprintf("limit of %d %s exceeded", l.Max, l.Of)
}

// Limits on a scenario file.
var (
	FileBytes = Limit{1 << 20, "bytes in a scenario file"}
	NameBytes = Limit{1000, "bytes in a name"}
	Caption   = Limit{500, "characters in a caption"}
	StepDepth = Limit{32, "levels of nested steps"}
	Steps     = Limit{100_000, "steps after YAML aliases are expanded"}
	Lineup    = Limit{16, "scenarios in one run"}
	HeldIDs   = Limit{10_000_000, "ids in a loader's pages and queue"}
	Values    = Limit{2_000_000, "values after YAML aliases are expanded"}
)

// Limits on an application's configuration.
var (
	ConfigBytes   = Limit{4 << 20, "bytes in a configuration file"}
	ConfigKeys    = Limit{200_000, "keys in a configuration file"}
	SourceBytes   = Limit{4 << 20, "bytes in a Java or Kotlin file"}
	ConfigDepth   = Limit{64, "levels of nesting"}
	ConfigNames   = Limit{1000, "pools, commands and clients in an application"}
	ConfigImports = Limit{1000, "imported files in an application"}
	Placeholders  = Limit{100, "placeholders in one value"}
)

// Limits on an export.
var (
	ExportColumns = Limit{400, "columns in an export"}
	ExportRows    = Limit{120, "rows in an export"}
)

// Limits on a study.
var (
	Variants    = Limit{10_000, "variants in a study"}
	StudyRuns   = Limit{100_000, "runs in a study"}
	StudyEvents = Limit{2000, "million events in a study"}
)

// Limits on trying the fixes for one run. What is past them is left untried.
var (
	Candidates  = Limit{24, "candidates for a fix"}
	TrialEvents = Limit{600_000, "events in the trials of fixes"}
)

// Limits on a run.
var (
	Threads        = Limit{100_000, "live threads"}
	Queued         = Limit{1_000_000, "queued tasks"}
	RequestsAtOnce = Limit{100_000, "requests of one load at one instant"}
	RetriesAtOnce  = Limit{1_000_000, "retries at one instant"}
	StartsAtOnce   = Limit{1_000_000, "starts of one step at one instant"}
	IDBytes        = Limit{4096, "bytes in an id"}
	StartBytes     = Limit{2 << 20, "bytes in a start sent to a host"}
	LineBytes      = Limit{256 << 20, "bytes in a line of a recording"}
	Unpacking      = Limit{1000, "bytes of text for each byte of a recording"}
	UnreadEvents   = Limit{500_000, "events waiting to be written"}
	MissingPools   = Limit{100, "remembered names of pools that do not exist"}
	OpenFiles      = Limit{Of: "open files (ulimit -n)"}
)

// Limits on what comes from another process.
var (
	ReplyBytes    = Limit{256 << 20, "bytes in a reply"}
	DumpBytes     = Limit{256 << 20, "bytes in a dump"}
	DumpThreads   = Limit{1_000_000, "threads in the dumps"}
	ProfileBytes  = Limit{64 << 20, "bytes in an unpacked profile"}
	ProfileFrames = Limit{10_000_000, "frames in a profile"}
	LogSamples    = Limit{1_000_000, "lines that hold a pool's state"}
	EventBytes    = Limit{1 << 20, "bytes in an event of a stream"}
	WatchedPools  = Limit{100_000, "pools and commands of a watched source"}
	ChangeBytes   = Limit{64 << 10, "bytes in a list of changes"}
	Streams       = Limit{16, "clients of the event stream"}
)
