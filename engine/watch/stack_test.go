package watch_test

import (
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
)

func TestABriefFrameStillNamesItsFunction(t *testing.T) {
	for function, want := range map[string]string{
		"com.shop.OrderClient.fetch":          "OrderClient.fetch",
		"example.com/shop/orders.(*DB).Fetch": "orders.(*DB).Fetch",
		"main.(*DB).Fetch":                    "(*DB).Fetch",
		"main.search.func1":                   "search.func1",
		"main.search.func1.1":                 "search.func1.1",
		"main.search.func1.gowrap2":           "search.func1.gowrap2",
		"func1":                               "func1",
		"":                                    "",
	} {
		if got := (watch.Frame{Function: function}).Brief(); got != want {
			t.Errorf("%s gives %q, want %q", function, got, want)
		}
	}
}
