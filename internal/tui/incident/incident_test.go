package incident_test

import (
	"slices"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/incident"
)

var orphans = watch.Finding{ID: "orphans", Subject: watch.Subject{Kind: watch.PoolSubject, Name: "p"}}

// play shows a log twenty seconds, with orphans from 3 s to 5 s and from 10 s to 12 s.
func play(log *incident.Log) (last watch.Snapshot) {
	for second := range 20 {
		last = watch.Snapshot{At: time.Duration(second) * time.Second}
		if second >= 3 && second <= 5 || second >= 10 && second <= 12 {
			last.Findings = []watch.Finding{orphans}
		}
		log.Add(&last, nil)
	}
	return last
}

func spells(incidents []incident.Incident) (all []incident.Spell) {
	for _, i := range incidents {
		all = append(all, i.Spell)
	}
	return all
}

func TestTimeThatIsPlayedTwiceIsRecordedOnce(t *testing.T) {
	var log incident.Log
	play(&log)
	last := play(&log)
	want := []incident.Spell{
		{From: 10 * time.Second, To: 12 * time.Second},
		{From: 3 * time.Second, To: 5 * time.Second},
	}
	if got := spells(log.Others(&last)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAChangeToThePastDropsWhatFollowed(t *testing.T) {
	var log incident.Log
	last := play(&log)
	log.Add(&last, []watch.Event{
		{Kind: watch.Refused, At: 15 * time.Second},
		{Kind: watch.Changed, At: 16 * time.Second},
	})
	if !log.Troubled(15*time.Second, 16*time.Second) {
		t.Error("a rejection is not trouble")
	}
	log.ForgetAfter(4 * time.Second)
	want := []incident.Spell{{From: 3 * time.Second, To: 4 * time.Second}}
	if got := spells(log.Others(&last)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if log.Troubled(5*time.Second, time.Minute) || len(log.Changes) > 0 {
		t.Errorf("the future is still there: %+v", log)
	}
}
