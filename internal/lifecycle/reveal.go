package lifecycle

// WithSecrets returns the plan with the real value of every write-only secret,
// for a request that needs one although its version is unchanged.
func (c *Change[M]) WithSecrets() *M {
	if c.secrets == nil {
		return c.Plan
	}
	plan, _ := c.secrets.Reveal(true)
	return plan
}
