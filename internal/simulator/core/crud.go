package core

import (
	"net/http"
)

// CRUD is a kind that is validated at once and then written by a task. Only
// Prepare is required.
type CRUD struct {
	Kind
	// Prepare checks doc and fills in its defaults. Old is nil in a create.
	Prepare func(old, doc Object) error
	// Commit makes the changes elsewhere that storing doc implies.
	Commit func(doc Object)
	// CheckUnused refuses a delete, BeforeDelete precedes one, and CleanUp follows it.
	CheckUnused  func(doc Object) error
	BeforeDelete func(doc Object)
	CleanUp      func(doc Object)
	// UpdatesAtOnce makes a PUT answer with the resource in place of a task.
	UpdatesAtOnce bool
	// Synchronous does that for a POST and a DELETE too.
	Synchronous bool
}

func (s *Engine) ServeCRUD(k *CRUD) {
	s.ServeReads(&k.Kind)
	s.Handle(http.MethodPost, k.Path, func(c *Call) (Reply, error) { return s.Write(c, k) })
	s.Handle(http.MethodPut, k.Path+"/{id}", func(c *Call) (Reply, error) { return s.Write(c, k) })
	s.Handle(http.MethodDelete, k.Path+"/{id}", func(c *Call) (Reply, error) { return s.Delete(c, k) })
}

func (s *Engine) Write(c *Call, k *CRUD) (Reply, error) {
	doc, err := s.DecodeResource(c, &k.Kind)
	if err != nil {
		return Reply{}, err
	}
	if err := s.CheckName(doc); err != nil {
		return Reply{}, err
	}
	if err := k.Prepare(c.Doc, doc); err != nil {
		return Reply{}, err
	}
	if k.Synchronous || (c.Doc != nil && k.UpdatesAtOnce) {
		return ReplyOK(k.Render(s.Save(k, doc), c.Version))
	}
	return s.Start(c, Job{Name: WriteName(c.Doc), Resource: doc, Apply: func() error {
		// Another task may have taken the name meanwhile.
		if err := s.CheckName(doc); err != nil {
			return err
		}
		s.Save(k, doc)
		return nil
	}})
}

func WriteName(old Object) string {
	if old == nil {
		return TaskCreate
	}
	return TaskUpdate
}

func (s *Engine) Save(k *CRUD, doc Object) Object {
	if k.Commit != nil {
		k.Commit(doc)
	}
	_, scoped := k.Shape.Fields["scopesUri"]
	if scoped {
		return s.PutScoped(doc)
	}
	return s.Put(doc.URI(), doc)
}

func (s *Engine) Delete(c *Call, k *CRUD) (Reply, error) {
	if err := s.CheckDelete(c, &k.Kind); err != nil {
		return Reply{}, err
	}
	checkUnused := func() error {
		if k.CheckUnused == nil {
			return nil
		}
		return k.CheckUnused(c.Doc)
	}
	remove := func() error {
		if err := checkUnused(); err != nil {
			return err
		}
		if k.BeforeDelete != nil {
			k.BeforeDelete(c.Doc)
		}
		s.Forget(c.URI)
		if k.CleanUp != nil {
			k.CleanUp(c.Doc)
		}
		return nil
	}
	if k.Synchronous {
		return Reply{Status: http.StatusNoContent}, remove()
	}
	return s.Start(c, Job{Name: TaskDelete, Resource: c.Doc, Check: checkUnused, Apply: remove})
}

// KeepFixed refuses a change to the keys, and fills in those that doc omits.
func KeepFixed(old, doc Object, keys ...string) error {
	if old == nil {
		return nil
	}
	for _, key := range keys {
		if doc.Has(key) && Scalar(doc[key]) != Scalar(old[key]) {
			return Refusal(http.StatusForbidden, "FIELD_NOT_MODIFIABLE", "The %s cannot be changed from %s to %s.",
				key, Encode(old[key]), Encode(doc[key]))
		}
		doc[key] = old[key]
	}
	return nil
}

func RequireFields(doc Object, keys ...string) error {
	for _, key := range keys {
		if !doc.Has(key) {
			return Invalid("MISSING_PARAMETER", "The %s is required.", key)
		}
	}
	return nil
}

// UpdateInTask answers a PUT whose document is checked, and then stored, by its task.
func (s *Engine) UpdateInTask(
	c *Call, k *Kind, prepare func(old, doc Object) error, store func(doc Object),
) (Reply, error) {
	doc, err := s.DecodeResource(c, k)
	if err != nil {
		return Reply{}, err
	}
	return s.Start(c, Job{
		Name: TaskUpdate, Resource: c.Doc, Check: func() error { return prepare(c.Doc, doc) }, Apply: func() error {
			store(doc)
			return nil
		},
	})
}

// KeepReported gives doc the old values of what only the appliance sets.
func KeepReported(old, doc Object, keys ...string) {
	for _, key := range keys {
		if value, ok := old[key]; ok {
			doc[key] = Plain(value)
		}
	}
}
