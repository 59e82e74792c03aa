package study

import "testing"

func TestAQueueGrowsIfItRisesAndStaysBusy(t *testing.T) {
	for _, test := range []struct {
		name    string
		lengths []float64
		want    bool
	}{
		{"steady growth", []float64{2, 4, 6, 8, 10, 12, 14, 16}, true},
		{"growth after a quiet start", []float64{0, 0, 0, 0, 2, 6, 10, 14}, true},
		{"long but level", []float64{50, 52, 54, 56, 58, 60, 62, 64}, false},
		{"too short to matter", []float64{1, 1, 1, 1, 3, 3, 3, 3}, false},
		{"a burst at the very end", []float64{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 30}, false},
		{"emptied", []float64{2, 4, 6, 8, 10, 20, 30, 0}, false},
	} {
		if got := grows(test.lengths); got != test.want {
			t.Errorf("%s: grows is %v", test.name, got)
		}
	}
}
