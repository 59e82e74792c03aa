package cli
import ("context";"github.com/pooltop/pooltop/scenarios")
func show(ctx context.Context, s *scenarios.Scenario, o scenarios.Options) error {return nil}
