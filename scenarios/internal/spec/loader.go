package spec

import (
	"github.com/pooltop/pooltop/engine/loader"
	"github.com/pooltop/pooltop/internal/base/limits"
)

// A Loader reads ids in pages, and queues them in chunks.
type Loader struct {
	Entry
	Body
	loader.Config
	// Items is how many ids to make up, unless they come from File.
	Items       int
	File        string
	Page, Chunk int
	Read        Spread
}

func newLoader(entry Entry) *Loader {
	return &Loader{Entry: entry, Config: loader.Defaults(), Page: 1000, Chunk: 100}
}

func (l *Loader) title() string { return "loader " + l.Name }
func (l *Loader) clone() entity { return cloneOf(l) }

func (l *Loader) fields() []Field {
	return []Field{
		Bind("items", count, &l.Items, "How many ids to make up.").OnlyIf(!l.Given("file")),
		Bind("file", Text, &l.File, "A file of ids, one a line, under the scenario's own folder.").BeforeStart(),
		Bind("page", PositiveCount, &l.Page, "Ids in a page."),
		Bind("read", TimeSpread, &l.Read, "How long it takes to read a page."),
		Bind("chunk", PositiveCount, &l.Chunk, "Ids in a chunk."),
		Bind("queue", count, &l.Queue, "Chunks that may wait for a consumer."),
		Bind("wait", finiteTime, &l.Wait, "How long a put waits for room."),
		Bind("tries", PositiveCount, &l.Tries, "How many times it does so before the loader fails."),
		Bind("consumers", PositiveCount, &l.Consumers, "Threads that run do for each chunk."),
	}
}

func (l *Loader) finalise(problems *Problems) {
	source := oneOf(l, problems, "items", "file")
	problems.addConfigErrors(l, l.Validate())
	// Two pages are on their way while the queue and the consumers hold their chunks.
	held := 2*float64(l.Page) + (float64(l.Queue)+float64(l.Consumers))*float64(min(l.Chunk, l.Page))
	if source == "items" {
		held = min(held, float64(l.Items))
	}
	if held > float64(limits.HeldIDs.Max) {
		problems.Add(l.Pos, "%s: %v", l.title(), limits.HeldIDs)
	}
}
