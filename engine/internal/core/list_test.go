package core_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pooltop/pooltop/engine/internal/core"
)

func TestAListAgreesWithASlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	var links [8]core.Link[int]
	var list, other core.List[int]
	var model []int
	for step := range 2000 {
		member := random.IntN(len(links))
		if other.Remove(&links[member]) {
			t.Fatalf("step %d: another list removed %d", step, member)
		}
		place := slices.Index(model, member)
		if removed := list.Remove(&links[member]); removed != (place >= 0) {
			t.Fatalf("step %d: removing %d from %v gave %v", step, member, model, removed)
		}
		if place >= 0 {
			model = slices.Delete(model, place, place+1)
		} else {
			list.Push(&links[member], member)
			model = append(model, member)
		}
		if got := slices.Collect(list.All()); !slices.Equal(got, model) || list.Len() != len(model) {
			t.Fatalf("step %d: the list is %v, want %v", step, got, model)
		}
		if len(model) > 0 && (list.Front() != model[0] || list.Back() != model[len(model)-1]) {
			t.Fatalf("step %d: the ends of %v are %d and %d", step, model, list.Front(), list.Back())
		}
	}
}
