package backend_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
	"github.com/pooltop/pooltop/scenarios/internal/backend"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

func TestHowTwoRequestsAtOnceAreAnswered(t *testing.T) {
	const timedOut = "3s read from b timed out after 3s"
	const failed = "1s b: 500 Internal Server Error"
	for keys, want := range map[string][2]string{
		"latency: 1s":                                {"1s <nil>", "1s <nil>"},
		"latency: 1s, capacity: 1":                   {"1s <nil>", "2s <nil>"},
		"latency: 2s, capacity: 1, read_timeout: 3s": {"2s <nil>", timedOut},
		"hangs: 100%, read_timeout: 3s":              {timedOut, timedOut},
		"latency: 1s, errors: 100%":                  {failed, failed},
	} {
		t.Run(keys, func(t *testing.T) {
			var problems spec.Problems
			s := spec.Read("f.yaml", []byte("backends: {b: {"+keys+"}}"), nil, nil, &problems)
			clock := scheduler.NewVirtual()
			e := engine.NewJavaModel(clock)
			defer e.Close()
			b, err := backend.New(e, spec.All[*spec.Backend](s)[0], 1, false)
			if err != nil || problems.Err() != nil {
				t.Fatal(err, problems.Err())
			}
			var got []string
			get := func(ctx context.Context) error {
				_, err := b.Get(ctx)
				return err
			}
			ended := func(_ context.Context, err error) { got = append(got, fmt.Sprint(clock.Now(), " ", err)) }
			for range want {
				if err := e.Go(context.Background(), "caller", watch.Origin{}, get, ended); err != nil {
					t.Fatal(err)
				}
			}
			for idle := false; !idle; {
				idle = clock.Step(t.Context(), scheduler.Forever) == scheduler.Idle
			}

			if strings.Join(got, "; ") != strings.Join(want[:], "; ") || b.Describe().Requests != 2 {
				t.Errorf("they end as %q, want %q, and the backend is %+v", got, want, b.Describe())
			}
		})
	}
}
