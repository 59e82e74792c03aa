package godump

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// labelledKind is the kind of a group whose goroutines have the pprof label "pool".
const labelledKind watch.PoolKind = "labelled"

const (
	// maxListed is about how many goroutines of one profile become threads.
	maxListed = 50_000
	// fewAlike is how many goroutines with one stack are listed whatever their share.
	fewAlike = 100
	// maxCount bounds the goroutines that have one stack, so that no sum overflows.
	maxCount = 1<<30 - 1
)

const (
	unlistedCaveat = "The pools count all %d goroutines, but only %d are listed: a share of those with each stack."
	noLeaksCaveat  = "This profile has only the goroutines that the runtime has proved leaked, and there are none."
)

// mainID is the ID of the main goroutine.
const mainID = 1

// A goroutine is what a dump says of one goroutine or, with debug=1, of several that are alike.
type goroutine struct {
	// id is 0, and status is empty, with debug=1.
	id     int64
	status string
	count  int
	waited time.Duration
	labels labels
	frames []watch.Frame
	traits watch.Traits
	// arguments is a digest of the arguments that a traceback prints of each call.
	arguments uint32
	// mayBeInSelect is true with debug=1 if as many of the runtime's frames are hidden as a select has.
	mayBeInSelect bool
	// channelCall is zero unless, with debug=1, as many frames are hidden as a send or a receive has.
	channelCall channelCall
}

// addFrame leaves out the runtime's frames and the compiler's wrappers, which only some formats show.
func (g *goroutine) addFrame(function, location string) {
	if !strings.HasPrefix(function, "runtime.") && !strings.Contains(function, ".gowrap") {
		g.frames = append(g.frames, watch.Frame{Function: function, Location: location})
	}
}

// labels are the pprof labels that name a goroutine and its pool.
type labels struct{ Pool, Worker string }

// A builder collects the goroutines of one dump.
type builder struct {
	threaddump.Dump
	// goroutineCount includes the runtime's own goroutines, which Threads leaves out.
	goroutineCount int
	// ids has the ID of each of those goroutines, in a traceback.
	ids map[int64]bool
	// onlyLeaks is true for the profile goroutineleak.
	onlyLeaks bool
	// stacks has each different stack once. stackKey is a buffer for its keys.
	stacks   map[string]*watch.Stack
	stackKey []byte
	// activities is the cache of activityOf.
	activities map[activityKey]threaddump.Activity
	// channelCalls has the indexes in Threads of the goroutines that are in each call.
	channelCalls map[channelCall][]int
}

// newBuilder returns the builder of a dump that begins at a line.
func newBuilder(line int) *builder {
	return &builder{
		Dump:         threaddump.Dump{Line: line},
		ids:          map[int64]bool{},
		stacks:       map[string]*watch.Stack{},
		activities:   map[activityKey]threaddump.Activity{},
		channelCalls: map[channelCall][]int{},
	}
}

// add adds one thread for all the goroutines that g stands for, unless they are the runtime's own.
func (b *builder) add(g *goroutine) {
	b.goroutineCount += g.count
	entry := entryOf(frameTable, g.frames)
	if entry == "" || g.count == 0 {
		b.Frameless += g.count
		return
	}
	g.traits.Unwakeable = g.traits.Unwakeable || b.onlyLeaks
	g.traits.Unlisted = g.count - 1
	stack := b.intern(g.frames)
	thread := threaddump.Thread{
		ID:         g.id,
		Group:      groupOf(g.labels.Pool, entry),
		Activity:   b.activityOf(g, stack),
		Stack:      stack,
		InStateFor: g.waited,
		Traits:     g.traits,
		Arguments:  g.arguments,
	}
	// A goroutine that the standard library starts has only inherited its labels.
	isWorker := g.labels.Worker != "" && g.count == 1 && thread.Group.Kind != threaddump.LibraryKind
	switch {
	case isWorker:
		thread.Name = g.labels.Worker
		thread.ID = cmp.Or(g.id, hashID(thread.Group.Key+g.labels.Worker))
	case g.id != 0:
		thread.Name = fmt.Sprint("goroutine ", g.id)
	default:
		thread.Name = "goroutine"
	}
	if g.channelCall != (channelCall{}) {
		b.channelCalls[g.channelCall] = append(b.channelCalls[g.channelCall], len(b.Threads))
	}
	b.Threads = append(b.Threads, thread)
}

// An activityKey is all that a goroutine's activity depends on.
type activityKey struct {
	stack                     *watch.Stack
	status, pool              string
	unwakeable, mayBeInSelect bool
}

// activityOf goes through the frame table once for all the goroutines that are alike.
func (b *builder) activityOf(g *goroutine, stack *watch.Stack) threaddump.Activity {
	key := activityKey{stack, g.status, g.labels.Pool, g.traits.Unwakeable, g.mayBeInSelect}
	activity, cached := b.activities[key]
	if !cached {
		activity = activityOf(frameTable, g)
		b.activities[key] = activity
	}
	return activity
}

// listAlike repeats each thread for the goroutines that it stands for. Of more than maxListed
// goroutines, it lists the same share of each stack's, so that a stack's weight in its pool still shows.
// A stack that few goroutines have keeps them all.
func (b *builder) listAlike() {
	total := b.goroutineCount - b.Frameless
	if total == len(b.Threads) {
		return
	}
	share := min(1, maxListed/float64(total))
	fewest := max(1, min(maxListed/len(b.Threads), fewAlike))
	listed := make([]threaddump.Thread, 0, min(total, maxListed+len(b.Threads)))
	for _, thread := range b.Threads {
		count := 1 + thread.Unlisted
		copies := max(int(share*float64(count)), min(count, fewest))
		thread.Unlisted = 0
		for range copies {
			listed = append(listed, thread)
		}
		listed[len(listed)-1].Unlisted = count - copies
	}
	b.Threads = listed
	if share < 1 {
		b.AddCaveat(fmt.Sprintf(unlistedCaveat, total, len(listed)))
	}
}

// groupOf groups goroutines by their label "pool", which may be empty, and their entry function.
func groupOf(pool, entry string) threaddump.Group {
	group := threaddump.Group{
		Key:      pool + " " + entry,
		Name:     path.Base(entry),
		FullName: entry,
		Kind:     watch.GoroutinesKind,
	}
	if pool != "" {
		group.Name = pool
		group.FullName = pool + " " + path.Base(entry)
		group.Kind = labelledKind
	}
	if isStandard(frameTable, entry) {
		group.Name = group.FullName
		group.Kind = threaddump.LibraryKind
	}
	return group
}

// hashID makes up an ID that is the same for a name in every dump, and is never 0.
func hashID(name string) int64 {
	hash := fnv.New32()
	_, _ = hash.Write([]byte(name)) // a hash never fails
	return 1 + int64(hash.Sum32())
}

// intern returns the same stack for every goroutine that has the same frames.
func (b *builder) intern(frames []watch.Frame) *watch.Stack {
	key := b.stackKey[:0]
	for _, frame := range frames {
		key = append(append(key, frame.Function...), '\n')
		key = append(append(key, frame.Location...), '\n')
	}
	b.stackKey = key
	if stack := b.stacks[string(key)]; stack != nil {
		return stack
	}
	stack := &watch.Stack{Frames: frames, Place: placeOf(frameTable, frames), Own: ownFrames(frameTable, frames)}
	b.stacks[string(key)] = stack
	return stack
}

// finish returns the dump. An unlabelled goroutine that is alone in its group is of no pool.
func (b *builder) finish() threaddump.Dump {
	b.markGoneCreators()
	b.markSenders()
	b.listAlike()
	if b.onlyLeaks && b.goroutineCount == 0 && b.CutAt == 0 {
		b.AddCaveat(noLeaksCaveat)
	}
	sizes := map[string]int{}
	for i := range b.Threads {
		sizes[b.Threads[i].Group.Key] += 1 + b.Threads[i].Unlisted
	}
	for i := range b.Threads {
		group := &b.Threads[i].Group
		if sizes[group.Key] == 1 && group.Kind != labelledKind {
			*group = threaddump.Group{}
		}
	}
	return b.Dump
}

// markGoneCreators needs a dump of the whole process. One that lacks the main goroutine is an excerpt, or a panic's.
func (b *builder) markGoneCreators() {
	if b.CutAt > 0 || !b.ids[mainID] {
		return
	}
	for i := range b.Threads {
		creator := &b.Threads[i].Creator
		creator.Gone = creator.ID != 0 && !b.ids[creator.ID]
	}
}

// HasLabelledPools reports whether any goroutine of a dump has the pprof label "pool".
func HasLabelledPools(dump *threaddump.Dump) bool {
	return slices.ContainsFunc(dump.Threads, func(t threaddump.Thread) bool { return t.Group.Kind == labelledKind })
}
