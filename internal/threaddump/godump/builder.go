package godump

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"path"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

const labelledKind = "labelled"

// A builder makes one dump.
type builder struct {
	threaddump.Dump
	// count includes the runtime's own goroutines, which are left out.
	count  int
	stacks map[string]*watch.Stack
}

// starters stand at the bottom of a stack, and say nothing of what it is for.
var starters = []string{"runtime/pprof.Do ", "sync.(*WaitGroup).Go.", "golang.org/x/sync/errgroup.(*Group).Go."}

func (b *builder) add(g *goroutine) {
	b.count += g.count
	entry := ""
	for _, frame := range g.frames {
		if !hasAnyPrefix(frame.Function+" ", starters) {
			entry = frame.Function
		}
	}
	if entry == "" {
		return
	}
	stack := b.intern(g.frames)
	t := threaddump.Thread{ID: g.id, Name: fmt.Sprint("goroutine ", g.id), Stack: stack, Wait: waitOf(g), For: g.waited}
	t.Group = threaddump.Group{Key: g.labels.Pool + " " + entry, Name: path.Base(entry), Longer: entry, Kind: watch.GoroutinesKind}
	if g.labels.Pool != "" {
		t.Group.Name, t.Group.Longer, t.Group.Kind = g.labels.Pool, g.labels.Pool+" "+path.Base(entry), labelledKind
	}
	switch {
	case isStandard(entry): // its labels are only inherited
		t.Group.Name, t.Group.Kind = t.Group.Longer, threaddump.LibraryKind
	case g.labels.Worker != "" && g.count == 1:
		t.Name, t.ID = g.labels.Worker, cmp.Or(g.id, idOf(t.Group.Key+g.labels.Worker))
	}
	if t.ID == 0 {
		t.Name = "goroutine"
	}
	for range g.count {
		b.Threads = append(b.Threads, t)
	}
}

func idOf(name string) int64 {
	hash := fnv.New32()
	_, _ = hash.Write([]byte(name)) // it never fails
	return 1 + int64(hash.Sum32())
}

func (b *builder) intern(frames []watch.Frame) *watch.Stack {
	key := fmt.Sprint(frames)
	if b.stacks == nil {
		b.stacks = map[string]*watch.Stack{}
	}
	if b.stacks[key] == nil {
		b.stacks[key] = &watch.Stack{Frames: frames}
		if i := slices.IndexFunc(frames, func(f watch.Frame) bool { return !isStandard(f.Function) }); i >= 0 {
			b.stacks[key].Place = frames[i]
		}
	}
	return b.stacks[key]
}

// finish takes a goroutine that has no like, and no label, for no pool.
func (b *builder) finish() threaddump.Dump {
	sizes := map[string]int{}
	for _, t := range b.Threads {
		sizes[t.Group.Key]++
	}
	for i := range b.Threads {
		if t := &b.Threads[i]; sizes[t.Group.Key] == 1 && t.Group.Kind != labelledKind {
			t.Group = threaddump.Group{}
		}
	}
	return b.Dump
}

// HasLabelledPools reports whether any goroutine of a dump has the pprof label "pool".
func HasLabelledPools(d *threaddump.Dump) bool {
	return slices.ContainsFunc(d.Threads, func(t threaddump.Thread) bool { return t.Group.Kind == labelledKind })
}
