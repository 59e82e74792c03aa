package spring

// HasProfile reports whether an expression of profiles, as @Profile takes it, holds.
func (e *Environment) HasProfile(expression string) bool {
	return profilesMatch(expression, e.activeProfiles)
}
