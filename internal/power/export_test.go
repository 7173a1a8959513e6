package power

// WithoutMarks lets a test take turns with no appliance.
func (t *Turns) WithoutMarks() *Turns {
	t.marks.done = true
	return t
}
