package study

import (
	"math"
	"testing"
)

func TestAGoalIsMetUpToItsBound(t *testing.T) {
	for _, test := range []struct {
		goal        string
		met, missed float64
	}{
		{"a.failed_share <= 5%", 0.05, 0.051},
		{"a.p99_ms<2s", 1999, 2000},
		{"a.ok>=10", 10, 9},
		{"a.ok>10", 11, 10},
		{"a.ok=10", 10, 11},
		{"a.ok<=10", 0, math.NaN()},
	} {
		goal, err := ParseGoal(test.goal)
		if err != nil || !goal.metBy(test.met) || goal.metBy(test.missed) {
			t.Errorf("%+v gives %+v and %v", test, goal, err)
		}
	}
	for _, bad := range []string{"a.ok", "a.failed_share<=5", "a.ok<=5%", "a.ok<=1s", "a.p99_ms<=5/s", "a.ok<=-1"} {
		if _, err := ParseGoal(bad); err == nil {
			t.Errorf("%s is taken", bad)
		}
	}
}
